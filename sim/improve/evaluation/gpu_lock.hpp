#pragma once

#include <filesystem>

#include "sim/improve/evaluation/control.hpp"

namespace rotor::improve {

// A lock on a folder. Searches that share a GPU take turns on it, or they would time each other.
class GpuLock {
 public:
  GpuLock(const std::filesystem::path& folder, Control& control);
  GpuLock(const GpuLock&) = delete;
  GpuLock& operator=(const GpuLock&) = delete;
  ~GpuLock();

 private:
  int descriptor_;
};

}  // namespace rotor::improve
