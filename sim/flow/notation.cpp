#include "sim/flow/notation.hpp"

#include <algorithm>
#include <filesystem>

#include <utility>
#include "sim/flow/threads.hpp"
#include "support/embedded.hpp"
#include "support/text.hpp"

namespace rotor::flow {
namespace {

std::optional<std::string_view> ompss_text(const Trace& trace) {
  for (const EmbeddedFile& file : embedded_under("sim/flow/programs")) {
    std::filesystem::path path = file.path;
    if (path.extension() == ".ompss" && trace.source == embedded(path.replace_extension(".inl").string()))
      return file.contents;
  }
  return std::nullopt;
}

// Both texts have the same tasks and taskwaits in the same order. This is each step's number among them, or -1.
std::vector<int> statement_numbers(const Trace& trace) {
  std::vector<int> of_line{-1};
  for (const std::string_view line : lines_of(trace.source))
    of_line.push_back(of_line.back() + (line.find("rt.task") != std::string_view::npos ? 1 : 0));
  std::vector<int> numbers;
  numbers.reserve(trace.steps.size());
  for (const Step& step : trace.steps) numbers.push_back(of_line[std::min<std::size_t>(step.line, of_line.size() - 1)]);
  return numbers;
}

void add_clauses(Notation& notation, const Step& task) {
  const std::string& line = notation.lines.back();
  for (const auto& [mode, opening] : {std::pair{Mode::in, " in("}, {Mode::out, " out("}, {Mode::inout, " inout("}}) {
    const std::size_t at = line.find(opening);
    if (at == std::string::npos) continue;
    notation.clauses.push_back({clause_name(task.name, mode), static_cast<int>(notation.lines.size()) - 1, at + 1,
                                line.find(')', at) + 1, std::ranges::count(task.accesses, mode, &Access::mode) == 0});
  }
}

Notation notation_from_ompss(const Trace& trace, bool with_pragmas) {
  const std::vector<int> numbers = statement_numbers(trace);
  Notation notation;
  std::vector<Notation::Lines> statements;
  bool in_statement = false, continues = false;
  for (const std::string_view line : lines_of(ompss_text(trace).value())) {
    const bool is_pragma = std::exchange(continues, line.ends_with('\\')) || line.starts_with('#');
    if (is_pragma && !in_statement) statements.push_back({static_cast<int>(notation.lines.size()), 0});
    in_statement = in_statement || is_pragma;
    const auto number = std::ranges::find(numbers, std::ssize(statements) - 1);
    const Step* const step = number != numbers.end() ? &trace.steps[number - numbers.begin()] : nullptr;
    const bool is_task = step != nullptr && !step->is_wait();
    if (!is_pragma) {
      if (!line.empty() || notation.lines.empty() || !notation.lines.back().empty()) notation.lines.emplace_back(line);
    } else if (with_pragmas && !line.starts_with("#pragma omp target")) {
      notation.lines.emplace_back(line);
      if (is_task) add_clauses(notation, *step);
    } else if (with_pragmas && trace.memories.size() > 1) {
      const bool on_host = is_task && trace.places[step->place].memory == host_memory;
      notation.lines.emplace_back(on_host ? "#pragma omp target device(smp)" : line);
    }
    if (in_statement) statements.back().last = static_cast<int>(notation.lines.size()) - 1;
    if (!is_pragma || line.starts_with("#pragma omp taskwait")) in_statement = false;
  }
  for (const int number : numbers)
    notation.of_step.push_back(number >= 0 ? statements.at(number) : Notation::Lines{0, -1});
  return notation;
}

}  // namespace

Notation compiled_notation(const Trace& trace) {
  Notation notation;
  for (const std::string_view line : lines_of(trace.source)) notation.lines.emplace_back(line);
  const std::vector<std::string>& lines = notation.lines;
  for (const Step& step : trace.steps) {
    int first = std::min(step.line, static_cast<int>(lines.size())) - 1, last = first;
    while (first > 0 && lines[first - 1].ends_with(',')) --first;
    while (last >= 0 && last + 1 < std::ssize(lines) && lines[last].ends_with(',')) ++last;
    notation.of_step.push_back({first, last});
  }
  return notation;
}

bool has_ompss_notation(const Trace& trace) { return ompss_text(trace).has_value(); }

Notation ompss_notation(const Trace& trace) { return notation_from_ompss(trace, true); }

Notation sequential_notation(const Trace& trace) { return notation_from_ompss(trace, false); }

}  // namespace rotor::flow
