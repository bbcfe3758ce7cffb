#pragma once

#include "sim/cardiac/kernels/assignment/launcher.hpp"
#include "sim/cardiac/kernels/assignment/version.hpp"

namespace rotor::cardiac {

std::unique_ptr<Stepper> make_watched(Version version, const Setup& setup, const EmulatedLauncher::Watcher& watcher);

}  // namespace rotor::cardiac
