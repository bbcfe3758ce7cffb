#pragma once

#include <cstdint>

namespace rotor::emulator {

struct Index3 {
  int x = 0;
  int y = 0;
  int z = 0;

  bool operator==(const Index3&) const = default;
};

struct Dim3 {
  int x = 1;
  int y = 1;
  int z = 1;

  std::int64_t count() const { return std::int64_t{x} * y * z; }
  // Threads and blocks are numbered along x first.
  Index3 index_of(std::int64_t number) const { return {int(number % x), int(number / x % y), int(number / x / y)}; }
  std::int64_t number_of(Index3 index) const { return (std::int64_t{index.z} * y + index.y) * x + index.x; }
  bool holds(Index3 index) const {
    return index.x >= 0 && index.x < x && index.y >= 0 && index.y < y && index.z >= 0 && index.z < z;
  }
  bool operator==(const Dim3&) const = default;
};

// What stands between <<< and >>>.
struct LaunchShape {
  Dim3 grid;
  Dim3 block;
  int shared_bytes = 0;
};

}  // namespace rotor::emulator
