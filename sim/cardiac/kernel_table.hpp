#pragma once

#include <span>
#include <string_view>

#include "sim/cardiac/stepper.hpp"

namespace rotor::cardiac {

struct KernelVersion {
  enum class Tuning { none, block, cache_strip };

  const char* name;
  const char* title;
  const char* idea;  // what it adds to the version before it
  Place place;
  Tuning tuning;  // the part of a Setup that it listens to
  bool draws;     // its last launch can write the window's texture
  std::unique_ptr<Stepper> (*make)(const Setup&);

  // Empty if this computer can run it.
  std::string unavailable_reason() const;
};

// From slowest to fastest at each place. The menu, the benchmark and the tests all read this.
std::span<const KernelVersion> kernel_table();

// "auto" is the fastest at hand. Throws InputError for an unknown name.
const KernelVersion& find_kernel(std::string_view name);
// Also throws if this computer cannot run it.
const KernelVersion& require_kernel(std::string_view name);

// How many of the processor's threads a setup keeps busy.
int threads_used(const Setup& setup);

}  // namespace rotor::cardiac
