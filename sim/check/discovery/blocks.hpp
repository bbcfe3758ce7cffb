#pragma once

#include <stop_token>

#include "sim/check/run/version.hpp"

namespace rotor::check {

// The shapes that kernels may have been written for, the likeliest first.
std::vector<BlockShape> blocks_to_try(const Program& program, const std::vector<const UserKernel*>& kernels,
                                      const Options& options);

// Sets the version's blocks, and says why among its assumptions.
void choose_blocks(Version& version, const Options& options, const std::stop_token& stop);

}  // namespace rotor::check
