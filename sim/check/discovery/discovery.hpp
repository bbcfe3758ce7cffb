#pragma once

#include <stop_token>

#include "sim/check/run/version.hpp"

namespace rotor::check {

struct Discovery {
  std::vector<Version> versions;           // in the order of the source
  std::vector<const UserKernel*> unbound;  // they look like part of a step, but cannot be called
  std::vector<SkippedKernel> skipped;
};

// Puts a program's kernels together into versions, by what each reads and writes, unless the options name them.
// Throws InputError for an entry that is not there, and Stopped.
Discovery discover(const std::shared_ptr<const Program>& program, const Options& options, const std::stop_token& stop);

}  // namespace rotor::check
