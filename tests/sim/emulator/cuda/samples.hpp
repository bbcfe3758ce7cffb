#pragma once

#include <string_view>
#include <vector>

// Kernels that use much of CUDA. Each takes (const double* in, double* out), with sample_outputs values for a thread.
namespace rotor::emulator {

inline constexpr int sample_blocks = 3, sample_threads = 96, sample_outputs = 32;
inline constexpr int sample_shared_bytes = sample_threads * sizeof(double);

struct Sample {
  const char* name;
  void (*kernel)(const double*, double*);
  // What one thread must give, worked out on the processor.
  void (*expect)(const double* in, int thread, double* out);
  double tolerance;
};

std::vector<Sample> samples();

}  // namespace rotor::emulator
