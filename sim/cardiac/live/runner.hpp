#pragma once

#include "sim/cardiac/live/speed_meter.hpp"
#include "sim/cardiac/simulation/simulation.hpp"

namespace rotor::cardiac {

// A simulation that is advanced in short timed bursts.
class Runner {
 public:
  explicit Runner(Simulation simulation) : simulation_(std::move(simulation)) { forget_speed(); }

  Simulation& simulation() { return simulation_; }
  const Simulation& simulation() const { return simulation_; }

  // How many steps to take for a burst of about this length: whole passes where those are not too slow, and at least 1.
  long long steps_for(double seconds) const;

  // Queues the steps, and the drawing if there is a canvas. Only the steps are timed.
  void start_burst(long long steps, double until, const Canvas* canvas);
  // Returns the burst's seconds. Called after its readings have arrived, it adds no wait.
  double finish_burst(bool at_full_speed = false);

  void measure_speed() { meter_.sample_if_due(simulation_); }
  // 0 until it is known.
  double seconds_per_step() const { return meter_.seconds_per_step(); }
  // Call it after any change of how the simulation is computed.
  void forget_speed();

 private:
  Simulation simulation_;
  std::unique_ptr<Timer> timer_;
  long long burst_steps_ = 0;
  double latest_ = 0;
  SpeedMeter meter_;
};

}  // namespace rotor::cardiac
