#pragma once

#include "sim/check/run/step_plan.hpp"

// What the worker on the GPU is asked.
namespace rotor::check {

inline constexpr const char* worker_command_name = "check-worker";

// All the plans of a request have one size and precision, and cardiacsim's parameters.
struct GpuCandidate {
  std::vector<std::uint8_t> code;
  StepPlan plan;
  double tolerance = 0;  // for a step
};

struct TimingEffort {
  int samples = 5;
  double sample_seconds = 0.02;
};

struct GpuTiming {
  double cells_per_second = 0;  // or 0 if it failed
  std::string failure;
  bool differs = false;  // from `serial`; otherwise it failed to run
};

// Answers on standard input until that closes.
void serve_gpu_requests();

}  // namespace rotor::check
