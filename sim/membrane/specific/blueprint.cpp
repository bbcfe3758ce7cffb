#include "sim/membrane/specific/blueprint.hpp"

#include <fmt/ranges.h>

namespace rotor::membrane {

void Contents::add_named(Count count, std::string_view letter, std::initializer_list<std::int64_t> subscripts) {
  const std::string name = subscripts.size() == 0
                               ? std::string(letter)
                               : fmt::format("{}{{{}}}", letter, fmt::join(std::span(subscripts), ","));
  const Symbol symbol = model_.alphabet.find(name);
  if (symbol == none) throw std::logic_error(name + " is not in the family's alphabet");
  items_.push_back({symbol, count});
}

LiteralSlots::LiteralSlots(const Formula& formula) : clause_starts{0} {
  for (const Clause& clause : formula.clauses) {
    for (const int literal : clause) {
      literals.push_back({static_cast<int>(clause_starts.size()), std::abs(literal), literal < 0});
    }
    clause_starts.push_back(literals.size());
  }
}

}  // namespace rotor::membrane
