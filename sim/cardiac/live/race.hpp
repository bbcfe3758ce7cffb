#pragma once

#include <array>
#include <span>

#include "sim/cardiac/live/runner.hpp"

namespace rotor::cardiac {

// Two kernel versions from the same state, taking turns, with equal computing time each.
class Race {
 public:
  struct Lane {
    Runner runner;
    long long steps = 0;
    // At the kernel's sustained speed, since a lane's short turns would count their launches against it.
    double seconds_spent = 0;

    double seconds_per_step() const {
      return steps > 0 ? seconds_spent / static_cast<double>(steps) : runner.seconds_per_step();
    }
  };

  Race(const Simulation& from, const std::string& first_kernel, const std::string& second_kernel);

  std::array<std::string, 2> kernels() const;

  // Gives both the time in which the faster one simulates `time_units`, but at most about half a frame each, and draws
  // them.
  void run_a_frame(double time_units, double frame_seconds, std::span<const Canvas> canvases);

  std::array<Lane, 2>& lanes() { return lanes_; }
  const std::array<Lane, 2>& lanes() const { return lanes_; }
  double start_time() const { return start_time_; }

 private:
  std::array<Lane, 2> lanes_;
  double start_time_;
  double seconds_allowed_ = 0;
};

}  // namespace rotor::cardiac
