#pragma once

#include <string>

#include "sim/cardiac/simulation/simulation.hpp"
#include "sim/cardiac/tissue/activation_map.hpp"

// Files for ParaView, with a value for each cell and NaN where there is none. They also hold the arrays "tissue" and
// "fibres", so Rotor can open them as a shape.
namespace rotor::cardiac {

inline constexpr const char* vtk_extension = ".vti";

// By its full name, or the potential for none. Throws InputError if the model has no such variable.
std::string variable_as_vtk(Simulation& simulation, const std::string& variable);
std::string activation_as_vtk(const Simulation& simulation, const ActivationMap& map);

}  // namespace rotor::cardiac
