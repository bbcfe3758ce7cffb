#pragma once

#include <optional>
#include <string>

#include "sim/cardiac/model/parameters.hpp"

namespace rotor::check {

// What a kernel's parameter stands for. The arrays come first, and the model's numbers from alpha to m2.
enum class Quantity { e, e_prev, r, n, pitch, bx, by, side, dx, alpha, dt, d, kk, a, b, epsilon, m1, m2, number };

constexpr bool is_array(Quantity quantity) { return quantity <= Quantity::r; }
constexpr bool is_of_the_model(Quantity quantity) { return quantity >= Quantity::alpha && quantity <= Quantity::m2; }
// As cardiacsim calls it.
const char* name_of(Quantity quantity);
// Null unless it is one of the Parameters.
cardiac::ParameterInfo::Member member_for(Quantity quantity);

struct Meaning {
  Quantity quantity;
  double number = 0;
};

// Knows the usual spellings: d_E, Eprev, E_old, eps.
std::optional<Quantity> quantity_named(std::string_view name, bool is_pointer);
// Of --bind NAME=VALUE. Throws InputError.
Meaning parse_binding(const std::string& name, const std::string& value);

}  // namespace rotor::check
