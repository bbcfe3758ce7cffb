#pragma once

#include <cstdint>
#include <random>
#include <span>
#include <utility>

namespace rotor::membrane {

// The standard fixes its engines but not its distributions or its shuffle, and a seed must mean the same everywhere.
class Random {
 public:
  // Each stream of a seed is independent, so a step's choices do not depend on how the step was reached.
  explicit Random(std::uint64_t seed, std::uint64_t stream = 0) : engine_(seed ^ (stream * 0x9E3779B97F4A7C15)) {}

  std::uint64_t below(std::uint64_t bound) { return engine_() % bound; }

  template <class T>
  void shuffle(std::span<T> values) {
    for (std::size_t left = values.size(); left > 1; --left) std::swap(values[left - 1], values[below(left)]);
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace rotor::membrane
