#pragma once

#include <filesystem>

#include "sim/cardiac/kernels/stepper.hpp"

namespace rotor::improve {

// Compiles a saved kernel, with and without scars. Throws InputError if the file is no use here.
std::unique_ptr<cardiac::Stepper> make_evolved_stepper(const std::filesystem::path& file, cardiac::Precision precision);

}  // namespace rotor::improve
