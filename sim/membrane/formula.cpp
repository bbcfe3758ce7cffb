#include "sim/membrane/formula.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "sim/membrane/limits.hpp"
#include "sim/membrane/random.hpp"
#include "support/error.hpp"

namespace rotor::membrane {

void add_literal(Clause& clause, int literal) {
  const auto order = [](int value) { return std::pair(std::abs(value), -value); };
  const auto place = std::ranges::lower_bound(clause, order(literal), {}, order);
  if (place == clause.end() || *place != literal) clause.insert(place, literal);
}

std::string Formula::name_of(int variable) const {
  return variable <= std::ssize(names) ? names[variable - 1] : fmt::format("x{}", variable);
}

Formula random_3sat(int variables, int clauses, std::uint64_t seed) {
  if (variables < 1 || variables > limits::variables || clauses < 1 || clauses > limits::clauses) {
    refuse("a formula has 1 to {} variables and 1 to {} clauses", limits::variables, limits::clauses);
  }
  Random random(seed);
  Formula formula{variables, std::vector<Clause>(clauses)};
  for (Clause& clause : formula.clauses) {
    while (std::ssize(clause) < std::min(3, variables)) {
      const int literal = 1 + static_cast<int>(random.below(variables));
      if (std::ranges::count(clause, literal, [](int other) { return std::abs(other); }) > 0) continue;
      add_literal(clause, random.below(2) == 0 ? literal : -literal);
    }
  }
  return formula;
}

std::string to_text(const Formula& formula) {
  std::vector<std::string> clauses;
  for (const Clause& clause : formula.clauses) {
    std::vector<std::string> literals;
    for (const int literal : clause)
      literals.push_back(fmt::format("{}{}", literal < 0 ? "!" : "", formula.name_of(std::abs(literal))));
    clauses.push_back(fmt::format("({})", fmt::join(literals, " | ")));
  }
  return fmt::format("{}", fmt::join(clauses, " & "));
}

}  // namespace rotor::membrane
