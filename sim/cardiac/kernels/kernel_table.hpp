#pragma once

#include <span>
#include <string_view>

#include "sim/cardiac/kernels/stepper.hpp"

namespace rotor::cardiac {

struct KernelInfo {
  enum class Tuning { none, block, cache_strip };

  const char* name;
  const char* title;
  const char* idea;  // what it adds to the version before it
  Place place;
  Tuning tuning;  // the part of a Setup that it listens to
  bool draws;     // its last launch can write the window's texture
  std::unique_ptr<Stepper> (*make)(const Setup&);
  std::string (*missing_requirement)(Precision) =
      nullptr;  // why it cannot run though its device is there, or nothing

  // Empty if this computer can run it.
  std::string unavailable_reason(Precision precision = Precision::f32) const;
};

// The versions of the lecture, from slowest to fastest at each place. The benchmark and
// the tests read this.
std::span<const KernelInfo> kernel_table();
// Those, and after them the guests: kernels of engines that are built on this one.
std::span<const KernelInfo> kernel_menu();
// Call it before any other thread uses the menu. A name that is there already is left
// as it is.
void register_kernel(const KernelInfo& guest);

// "auto" is the fastest at hand. Throws InputError for an unknown name.
const KernelInfo& find_kernel(std::string_view name);
// Also throws if this computer cannot run it.
const KernelInfo& require_kernel(std::string_view name,
                                 Precision precision = Precision::f32);

// How many of the processor's threads a setup keeps busy.
int threads_used(const Setup& setup);

}  // namespace rotor::cardiac
