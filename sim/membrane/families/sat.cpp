#include "sim/membrane/families/sat.hpp"

#include <fmt/ranges.h>

#include "sim/membrane/limits.hpp"

namespace rotor::membrane {

const InputType formula_input{
    .name = "Formula",
    .question = "Is it satisfiable?",
    .field = {"Formula text", "Clauses joined by &, literals by |, and ! for not. Enter loads it.",
              "(x1 | x2) & (!x1 | x3) & (!x2 | !x3)"},
    .progress_meaning = "clauses passed",
    .size_flag = {"--variables", "Run every engine on formulas of these sizes, not the usual set", 1,
                  limits::divisions},
    .answer_keys = {"satisfiable", "assignment"},
    .parse = [](std::string_view text) -> Input { return read_typed_formula(Source("formula", text)); },
    .to_text = [](const Input& input) { return to_text(std::get<Formula>(input)); },
    .title = [](const Input& input) { return to_text(std::get<Formula>(input)); },
    .of_size = [](std::uint64_t n) -> Input { return random_3sat(static_cast<int>(n), static_cast<int>(2 * n), 1); }};

LiteralSlots::LiteralSlots(const Formula& formula) : clause_starts{0} {
  for (const Clause& clause : formula.clauses) {
    for (const int literal : clause) {
      literals.push_back({static_cast<int>(clause_starts.size()), std::abs(literal), literal < 0});
    }
    clause_starts.push_back(literals.size());
  }
}

std::string sat_main_module(const Input& input, std::string (*object_of)(const LiteralSlots::Literal&)) {
  const auto& formula = std::get<Formula>(input);
  std::string main = fmt::format("call sat({}, {});\n", formula.variables, formula.clauses.size());
  for (const auto& literal : LiteralSlots(formula).literals) main += fmt::format("@ms(2) += {};\n", object_of(literal));
  return main;
}

Candidate sat_candidate(const Problem& problem, std::vector<std::int64_t> assignment) {
  std::string brief(problem.divisions, '?');
  std::vector<std::string> parts;
  for (const bool value : {true, false}) {
    std::vector<std::string> names;
    for (const std::int64_t literal : assignment) {
      if ((literal > 0) != value) continue;
      names.push_back(problem.formula().name_of(static_cast<int>(std::abs(literal))));
      brief[std::abs(literal) - 1] = value ? 'T' : 'F';
    }
    if (!names.empty()) parts.push_back(fmt::format("{} {}", fmt::join(names, ", "), value));
  }
  return {fmt::format("{}", fmt::join(parts, "; ")), brief, std::move(assignment)};
}

Answer sat_answer(const Problem& problem, const Engine& engine) {
  if (count_of(engine.environment(), problem.model.alphabet.find("yes")) == 0) {
    return {.headline = "Not satisfiable",
            .detail = fmt::format("each of the {} assignments leaves a clause false", engine.membranes() - 1),
            .values = {{"satisfiable", false}},
            .negative = true};
  }
  const std::size_t witness = find_solutions(problem, engine, 1).at(0);
  const Candidate solution = candidate_of(problem, engine, witness);
  return {"Satisfiable", solution.words, {{"satisfiable", true}, {"assignment", solution.numbers}}, witness};
}

}  // namespace rotor::membrane
