#pragma once

#include <string>
#include <vector>

#include "sim/membrane/model.hpp"

// Multisets and rules as people write them.
namespace rotor::membrane {

// In reading order: by letter, then by the numbers in the subscript.
Multiset in_reading_order(const Model& model, Multiset objects);

// "a*2, d{3}" as in P-Lingua, or "#". Objects past the first `max_count` become "...".
std::string to_text(const Model& model, const Multiset& objects, std::size_t max_count = SIZE_MAX);
// "+", "-" or "0".
const char* to_text(Charge charge);

// A piece of a formula, to be set with a real subscript and power.
struct Term {
  std::string base;
  std::string subscript;
  std::string superscript;
  bool operator==(const Term&) const = default;
};

Term typeset(const Model& model, const Item& item);
Term closing_bracket(const Model& model, Label label, Charge charge);
std::vector<Term> typeset(const Model& model, const Rule& rule);

}  // namespace rotor::membrane
