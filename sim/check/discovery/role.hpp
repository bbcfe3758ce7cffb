#pragma once

#include "sim/check/discovery/footprint.hpp"

namespace rotor::check {

// The part that a kernel plays in a step, and how it must be launched for that.
struct Role {
  Launch launch;
  BlockShape block;  // that it was tried with
  Footprint footprint;

  const UserKernel& kernel() const { return *launch.kernel; }
  bool fills_ghosts() const;
  bool diffuses() const;
  bool updates_e() const;
  bool updates_r() const;
};

// Tries launches until the kernel writes each cell once, or whole sides of ghost cells.
Role role_of(const std::shared_ptr<const Program>& program, const UserKernel& kernel, const Options& options,
             const std::stop_token& stop);

}  // namespace rotor::check
