#include "sim/membrane/problem.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>

#include "sim/membrane/limits.hpp"
#include "sim/membrane/plingua/plingua.hpp"
#include "sim/membrane/plingua/tokens.hpp"
#include "support/embedded.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

namespace rotor::membrane {
namespace {

// A family's file, with another body for its `main`.
Model instantiate(const std::string& file, std::string_view main) {
  const std::string_view text = embedded("assets/membrane/families/" + file);
  return read_plingua(
      Source(file, fmt::format("{}def main() {{\n{}}}", text.substr(0, text.find("def main()")), main)));
}

Model instantiate_sat(const Formula& formula, Family family) {
  const bool active = family == Family::ActiveSat;
  std::string main = fmt::format("call sat({}, {});\n", formula.variables, formula.clauses.size());
  for (std::size_t j = 1; j <= formula.clauses.size(); ++j) {
    for (const int literal : formula.clauses[j - 1]) {
      main += active ? fmt::format("@ms(2) += {}{{{},{}}};\n", literal > 0 ? "x" : "nx", j, std::abs(literal))
                     : fmt::format("@ms(2) += {}{{{},{}}};\n", literal > 0 ? "s" : "sp", std::abs(literal), j);
    }
  }
  return instantiate(active ? "sat_active.pli" : "sat_tissue.pli", main);
}

void mark(Problem& problem, const std::string& object, int progress) {
  problem.progress.marks.resize(problem.model.alphabet.size(), none);
  problem.progress.marks.at(problem.model.alphabet.find(object)) = progress;
}

[[noreturn]] void refuse_number(std::string_view text) {
  refuse("the number to factor must be a whole number from {} to {}, not '{}'", limits::min_number, limits::max_number,
         printable(text));
}

}  // namespace

FactorPlan::FactorPlan(std::uint64_t number)
    : length(static_cast<int>(std::bit_width(number))),
      x_bits((length + 1) / 2),
      bits(x_bits + length - 1),
      multiply(bits + length),
      compare(multiply + 2 + length + x_bits),
      erase(compare + 2 + static_cast<int>(std::bit_width(static_cast<unsigned>(length + x_bits - 1)))),
      output(erase + 1 + bits) {}

TissuePlan::TissuePlan(const Formula& formula)
    : synchronised(2 * formula.variables + static_cast<int>(formula.clauses.size()) + 1),
      marked(synchronised + formula.variables * static_cast<int>(formula.clauses.size())),
      counted(marked + static_cast<int>(formula.clauses.size())) {}

double Problem::membranes_after(std::int64_t steps) const {
  const std::int64_t rounds = family == Family::ActiveSat ? steps / 3 + (steps % 3 != 0) : steps;
  return 1 + std::exp2(static_cast<double>(std::min<std::int64_t>(divisions, rounds)));
}

SharedProblem plingua_problem(const std::string& name, std::string_view text) {
  return std::make_shared<Problem>(std::filesystem::path(name).filename().string(), read_plingua(Source(name, text)));
}

SharedProblem sat_problem(std::string title, Formula formula, Family family) {
  Problem problem{std::move(title), instantiate_sat(formula, family), family};
  const std::int64_t n = formula.variables, m = std::ssize(formula.clauses);
  if (family == Family::ActiveSat) {
    problem.stages = {
        {"generation", 3 * n - 1, "every membrane divides on each variable and drops the literals made false"},
        {"synchronisation", 5 * n - 1, "each r, a true literal, ages until all have the same subscript"},
        {"checking", 5 * n + 2 * m - 1, "c counts the clauses; a membrane stops at its first false one"},
        {"output", 5 * n + 2 * m + 3, "the skin answers yes if any membrane passed every clause"}};
    problem.progress.judged_from = 5 * n - 1;
    for (int j = 0; j < m; ++j) mark(problem, fmt::format("c{{{}}}", j + 1), j);
  } else {
    const TissuePlan plan(formula);
    problem.stages = {
        {"generation", n, "every cell divides on each variable while cell 1 doubles its counters"},
        {"exchange", n + 1, "cell 1 hands b, c and d to every cell"},
        {"synchronisation", plan.synchronised, "each variable yields a copy of its value for every clause"},
        {"marking", plan.marked, "one true literal a step becomes r, the mark of its clause"},
        {"counting", plan.counted, "d passes a clause only if it is marked"},
        {"output", plan.counted + 2, "a cell that passed every clause fetches yes; otherwise cell 1 sends no"}};
    problem.progress.judged_from = plan.marked;
    for (int j = 0; j < m; ++j) mark(problem, fmt::format("d{{{}}}", plan.marked + j), j);
  }
  problem.progress.goal = m;
  problem.divisions = formula.variables;
  problem.model.warnings = formula.warnings;
  problem.formula = std::move(formula);
  return std::make_shared<Problem>(std::move(problem));
}

SharedProblem factor_problem(std::uint64_t number) {
  if (number < limits::min_number || number > limits::max_number) refuse_number(std::to_string(number));
  const FactorPlan plan(number);
  Problem problem{fmt::format("Factors of {}", number),
                  instantiate("factorization.pli", fmt::format("call factor({});", number)), Family::Factorization};
  problem.number = number;
  problem.divisions = plan.bits;
  problem.stages = {{"generate", plan.bits, "every membrane divides on each bit of x and y"},
                    {"erase", plan.multiply, "zero bits erase their rows of p and columns of q"},
                    {"multiply", plan.compare, "the partial products become w, and pairs of w carry"},
                    {"compare", plan.erase, "the product cancels against the number; what is left is bad"},
                    {"delete", plan.output, "bad membranes delete their bits"},
                    {"output", plan.output + plan.bits, "the others send their bits to the skin"}};
  problem.progress = {.goal = 1, .judged_from = plan.compare + 2};
  mark(problem, "bad", 0);
  for (int v = 0; v <= plan.bits; ++v) mark(problem, fmt::format("k{{{}}}", v), 0);
  return std::make_shared<Problem>(std::move(problem));
}

bool is_formula_file(const std::filesystem::path& path) {
  return lower_case_extension(path) == ".cnf" || lower_case_extension(path) == ".dimacs";
}

bool is_problem_file(const std::filesystem::path& path) {
  return is_formula_file(path) || lower_case_extension(path) == ".pli";
}

SharedProblem open_problem(const std::filesystem::path& path, Family sat_family) {
  const std::string text = read_file(path, limits::file_bytes);
  if (!is_problem_file(path)) refuse("{} is neither a .pli nor a .cnf file", path.string());
  if (!is_formula_file(path)) return plingua_problem(path.string(), text);
  return sat_problem(path.filename().string(), read_dimacs(Source(path.string(), text)), sat_family);
}

std::uint64_t read_number_to_factor(std::string_view text) {
  while (text.starts_with(' ')) text.remove_prefix(1);
  while (text.ends_with(' ')) text.remove_suffix(1);
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || end != text.end()) refuse_number(text);
  return number;
}

}  // namespace rotor::membrane
