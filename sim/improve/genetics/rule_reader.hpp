#pragma once

#include "sim/improve/genetics/grammar.hpp"

namespace rotor::improve {

// Of the functions whose braces open at these places, or of all if none is given. `finely` adds clauses and operands.
std::vector<Rule> read_rules(std::string_view source, const std::set<std::size_t>& bodies, bool finely);

}  // namespace rotor::improve
