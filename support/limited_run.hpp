#pragma once

#include <filesystem>
#include <stop_token>
#include <string>
#include <vector>

namespace rotor {

struct RunLimits {
  double seconds;
  std::size_t memory_bytes = 0;  // of each process; 0 for no limit
  std::size_t output_bytes = 64 << 10;
  std::stop_token stop;
};

struct RunOutcome {
  int status = 0;          // as a shell gives it
  bool timed_out = false;  // or stopped
  std::string output;      // standard output and error together; of a long one, the beginning and the end
};

// Runs a program that may misbehave, with no shell and no input. At a limit it is killed with all that it has started.
// The folder is its working and temporary one.
RunOutcome run_limited(const std::vector<std::string>& command, const std::filesystem::path& folder,
                       const RunLimits& limits);

}  // namespace rotor
