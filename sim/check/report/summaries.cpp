#include "sim/check/report/summaries.hpp"

#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "support/csv.hpp"
#include "support/json_file.hpp"
#include "support/units.hpp"

namespace rotor::check {
namespace {
using Json = nlohmann::ordered_json;

// Names and source are the user's, and must not steer a terminal.
std::string printable(std::string text) {
  std::ranges::replace_if(text, [](unsigned char letter) { return letter != '\n' && std::iscntrl(letter) != 0; }, ' ');
  return text;
}

std::string wrapped(std::string_view words, std::size_t columns) {
  std::string text;
  for (std::string_view indent = "  "; !words.empty(); indent = "    ") {
    const std::size_t room = columns - indent.size(), end = words.size() > room ? words.rfind(' ', room) : words.size();
    text += fmt::format("{}{}\n", indent, words.substr(0, end));
    words = end < words.size() ? words.substr(end + 1) : "";
  }
  return text;
}

std::string rate_of(const Result& result) {
  return result.cells_per_second ? fmt::format("{} cell updates a second", format_count(*result.cells_per_second)) : "";
}

// Each kind once.
std::string faults_of(const Result& result) {
  std::vector<std::string> kinds;
  for (const Finding& finding : result.findings) {
    if (finding.is_fault() && std::ranges::count(kinds, name_of(finding.kind)) == 0)
      kinds.emplace_back(name_of(finding.kind));
  }
  return fmt::format("{}", fmt::join(kinds, " "));
}

std::string skipped_in(const FileResults& file) {
  std::string names;
  for (const SkippedKernel& kernel : file.skipped) names += (names.empty() ? "" : " ") + kernel.name;
  return names;
}

Json json_of(const Finding& finding) {
  Json object{
      {"kind", name_of(finding.kind)}, {"file", finding.file}, {"line", finding.line}, {"message", finding.message}};
  if (const auto& witness = finding.witness) {
    object.update({{"n", witness->n},
                   {"block_shape", name_of(witness->block)},
                   {"block", {witness->site.block.x, witness->site.block.y}},
                   {"thread", {witness->site.thread.x, witness->site.thread.y}}});
    if (witness->cell)
      object["cell"] = {{"array", witness->array}, {"row", witness->cell->row}, {"column", witness->cell->column}};
  }
  return object;
}

Json json_of(const FileResults& file, const Result& result) {
  Json object{{"file", file.path.string()},
              {"entry", result.entry},
              {"verdict", name_of(result.verdict())},
              {"findings", Json::array()},
              {"cells_per_second", result.cells_per_second ? Json(*result.cells_per_second) : Json()}};
  for (const Finding& finding : result.findings) object["findings"].push_back(json_of(finding));
  if (const auto& version = result.version) {
    object.update({{"precision", name_of(version->precision())},
                   {"ghosts", ghosts_names.at(static_cast<int>(version->ghosts))},
                   {"assumptions", version->assumptions}});
    for (const BlockShape block : version->blocks) object["blocks"].push_back(name_of(block));
  }
  return object;
}

}  // namespace

std::string heading_of(const Finding& finding) {
  return fmt::format("{}{}: {}:", finding.file, finding.line > 0 ? fmt::format(":{}", finding.line) : "",
                     name_of(finding.kind));
}

std::string_view quoted_line(const Result& result, const Finding& finding) {
  constexpr std::size_t longest = 160;
  if (!result.version || !finding.is_fault()) return {};
  const std::vector<std::string_view> lines = lines_of(result.version->program->text_of(finding.file));
  return finding.line >= 1 && finding.line <= std::ssize(lines) ? trimmed(lines[finding.line - 1]).substr(0, longest)
                                                                : "";
}

std::string full_text(const FileResults& file, std::size_t columns) {
  std::string text;
  for (const Result& result : file.results) {
    text += fmt::format("{:<11}{}", name_of(result.verdict()),
                        result.entry.empty() ? file.path.string() : fmt::format("{}", fmt::join(result.entry, ", ")));
    text += result.version ? fmt::format("  ({})", name_of(result.version->precision())) : "";
    text += result.cells_per_second ? "  " + rate_of(result) + '\n' : "\n";
    for (const Finding& finding : result.findings) {
      text += wrapped(heading_of(finding) + ' ' + finding.message, columns);
      if (const std::string_view line = quoted_line(result, finding); !line.empty())
        text += fmt::format("  {:>6} | {}\n", finding.line, line);
    }
    if (result.version && !result.version->assumptions.empty())
      text += wrapped(fmt::format("Assumed: {}", fmt::join(result.version->assumptions, " ")), columns);
    text += '\n';
  }
  for (const auto& [name, reason] : file.skipped) text += fmt::format("Not checked: {}: {}.\n", name, reason);
  return printable(text);
}

std::string brief_text(std::span<const FileResults> files) {
  std::string text;
  for (const FileResults& file : files) {
    text += file.path.string() + '\n';
    for (const Result& result : file.results) {
      const int line = result.right() ? 0 : result.findings.front().line;
      const std::string row = fmt::format(
          "  {:<11}{:<44} {}{}", name_of(result.verdict()), fmt::format("{}", fmt::join(result.entry, ", ")),
          result.right() ? rate_of(result) : faults_of(result), line > 0 ? fmt::format(", line {}", line) : "");
      text += "  " + std::string(trimmed(row)) + '\n';
    }
    if (!file.skipped.empty()) text += fmt::format("  not checked: {}\n", skipped_in(file));
  }
  return printable(text);
}

std::string csv_of(std::span<const FileResults> files) {
  std::string csv = "file,version,entry,verdict,precision,cells_per_second,faults,line,message,not_checked\n";
  for (const FileResults& file : files) {
    const std::string path = csv_text(file.path.string());
    int number = 0;
    for (const Result& result : file.results) {
      const Finding first = result.right() ? Finding{} : result.findings.front();
      csv += fmt::format(
          "{},{},{},{},{},{},{},{},{},{}\n", path, ++number, csv_text(fmt::format("{}", fmt::join(result.entry, " "))),
          name_of(result.verdict()), result.version ? name_of(result.version->precision()) : "",
          result.cells_per_second ? fmt::format("{:.0f}", *result.cells_per_second) : "", faults_of(result),
          first.line > 0 ? std::to_string(first.line) : "", csv_text(first.message), csv_text(skipped_in(file)));
    }
  }
  return csv;
}

std::string json_of(std::span<const FileResults> files, std::optional<int> timed_size) {
  Json object{
      {"results", Json::array()}, {"skipped", Json::array()}, {"timed_n", timed_size ? Json(*timed_size) : Json()}};
  for (const FileResults& file : files) {
    for (const Result& result : file.results) object["results"].push_back(json_of(file, result));
    for (const auto& [name, reason] : file.skipped)
      object["skipped"].push_back({{"file", file.path.string()}, {"kernel", name}, {"reason", reason}});
  }
  return json_text(object) + '\n';
}

}  // namespace rotor::check
