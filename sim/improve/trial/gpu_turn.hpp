#pragma once

#include <filesystem>

#include "sim/improve/control.hpp"

namespace rotor::improve {

// A lock on a folder. Searches that share a GPU take turns on it, or they would time each other.
class GpuTurn {
 public:
  GpuTurn(const std::filesystem::path& folder, Control& control);
  GpuTurn(const GpuTurn&) = delete;
  GpuTurn& operator=(const GpuTurn&) = delete;
  ~GpuTurn();

 private:
  int descriptor_;
};

}  // namespace rotor::improve
