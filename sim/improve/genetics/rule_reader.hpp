#pragma once

#include "sim/improve/genetics/grammar.hpp"

namespace rotor::improve {

std::vector<Rule> read_rules(std::span<const std::string> lines);

}  // namespace rotor::improve
