#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sim/membrane/spiking/system.hpp"

// Regular expressions over the one letter a. Both functions throw InputError.
namespace rotor::membrane::spiking {

// The lengths of the words that an expression in Java's syntax matches. Any other letter matches nothing.
std::vector<Progression> compile_pattern(std::string_view pattern);

// "(a{2})*" for "\left(a^2\right)^\ast".
std::string pattern_from_latex(std::string_view latex);

}  // namespace rotor::membrane::spiking
