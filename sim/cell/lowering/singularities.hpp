#pragma once

#include "sim/cell/model.hpp"

namespace rotor::cell {

// Rewrites each product that has both exp(u) - 1 and a multiple of u, on opposite sides of a division, with exprel(u),
// which has no 0/0 and loses no digits near u = 0. Any other divisor exp(u) - 1 is kept from reaching 0.
void remove_singularities(Model& model);

}  // namespace rotor::cell
