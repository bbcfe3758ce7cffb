#pragma once

#include <stop_token>

#include "sim/check/check.hpp"
#include "sim/check/gpu/requests.hpp"

namespace rotor {
class WorkerProcess;
}

namespace rotor::check {

inline constexpr int default_timed_size = 1000;

// Rotor's own usual shape if the version takes it, and otherwise the version's.
BlockShape block_to_time(const Version& version);
// The version must have passed in the emulator. Throws InputError if it is not safe at this size and shape.
GpuCandidate candidate_for(const Version& version, std::vector<std::uint8_t> code, BlockShape block, int n);
// For this computer's card.
std::vector<std::uint8_t> machine_code(const Program& program, const std::stop_token& stop = {});

// A run of cardiacsim to t = 100, in a process of its own.
struct WholeRun {
  double stepping_seconds = 0;
  double other_seconds = 0;  // starting CUDA, laying out the fields, the transfers and the norm
};

// Runs users' kernels on the GPU, in a worker that is killed at a deadline.
class GpuTimer {
 public:
  explicit GpuTimer(std::stop_token stop = {});
  ~GpuTimer();

  // Compares each with `serial`, and times those that agree in turns. Throws Stopped.
  std::vector<GpuTiming> time(const std::vector<GpuCandidate>& candidates, TimingEffort effort = {});
  // Gives the right versions their rates, or a finding if they fail on the card.
  void time(FileResults& file, int n = default_timed_size);
  WholeRun run_whole_program(const GpuCandidate& candidate);

 private:
  std::stop_token stop_;
  std::unique_ptr<WorkerProcess> worker_;
};

}  // namespace rotor::check
