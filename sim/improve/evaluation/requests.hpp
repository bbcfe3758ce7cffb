#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "sim/cardiac/tissue/precision.hpp"
#include "sim/gpu/nvrtc.hpp"
#include "sim/improve/evaluation/geometry.hpp"

// What a worker on the GPU can be asked.
namespace rotor::improve {

struct Binary {
  gpu::MachineCode code;
  Geometry launch;
  bool checked = false;
};

// A fresh random tissue, taken through some steps by a kernel and by v5.
struct TestCase {
  int n;
  int steps;
  bool scars = false;
};

struct CheckRequest {
  Binary kernel;
  cardiac::Precision precision;
  std::vector<TestCase> tests;
  std::uint64_t seed;
};

struct TimeRequest {
  std::vector<Binary> kernels;
  cardiac::Precision precision;
  int n;
  int steps;  // at least, in a sample
  int rounds;
  bool with_baselines;
};

// In cell updates a second.
struct Rates {
  std::vector<double> kernels;
  double v4 = 0;
  double v5 = 0;
};

}  // namespace rotor::improve
