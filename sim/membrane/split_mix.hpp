#pragma once

#include <cstdint>

#include "sim/membrane/map.hpp"

namespace rotor::membrane {

// Steele, Lea and Flood's SplitMix64: one word of state, and the same numbers on the CPU and the GPU.
class SplitMix {
 public:
  SplitMix() = default;
  ROTOR_HOST_DEVICE SplitMix(std::uint64_t seed, std::uint64_t stream) : state_(mix(mix(seed + gamma) + stream)) {}

  ROTOR_HOST_DEVICE std::uint64_t next() { return mix(state_ += gamma); }
  ROTOR_HOST_DEVICE std::uint32_t below(std::uint32_t bound) {
    return static_cast<std::uint32_t>((static_cast<unsigned __int128>(next()) * bound) >> 64);
  }
  // Strictly between 0 and 1.
  ROTOR_HOST_DEVICE double uniform() {
    return (static_cast<double>(static_cast<std::int64_t>(next() >> 12)) + 0.5) * 0x1p-52;
  }

 private:
  static constexpr std::uint64_t gamma = 0x9E3779B97F4A7C15;

  ROTOR_HOST_DEVICE static std::uint64_t mix(std::uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
    return bits ^ (bits >> 31);
  }

  std::uint64_t state_ = 0;
};

}  // namespace rotor::membrane
