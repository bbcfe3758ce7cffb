#pragma once

#include <array>

// What the reader and the writer of scenario files must agree on.
namespace rotor::cardiac {

int scenario_version();

inline constexpr std::array<const char*, 4> start_names{"crossed", "rest", "spiral", "ring"};

}  // namespace rotor::cardiac
