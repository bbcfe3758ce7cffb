#pragma once

#include "sim/cardiac/live/session.hpp"

// The kernel lecture's experiment: one spiral at full speed, so that the wave is as fast as the kernel.
namespace rotor::cardiac {

inline constexpr const char* comparison_title = "Kernel comparison";

struct ComparedVersion {
  int key;  // the digit that chooses it; versions may share one
  std::string name;
  std::string title;
  Setup setup;
};

// From slowest to fastest: the GPU's versions, or without one the stages from `serial` to `cpu`.
std::vector<ComparedVersion> versions_to_compare();
// On the first version, and on a grid that is measured to let the last one turn the spiral as fast as the eye can
// follow.
Session start_comparison();

}  // namespace rotor::cardiac
