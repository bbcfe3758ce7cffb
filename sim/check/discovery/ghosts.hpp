#pragma once

#include "sim/check/discovery/role.hpp"

namespace rotor::check {

struct GhostNeeds {
  Ghosts ghosts;  // `host` if others must fill them
  Sides sides;    // on which it reads them
};

// Finds out by experiment whether ghost cells are the job of a version that has no kernel for them so far.
GhostNeeds ghost_needs(const Version& version, const std::vector<const Role*>& stages, const std::stop_token& stop);

}  // namespace rotor::check
