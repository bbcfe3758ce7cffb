#include "sim/cardiac/live/race.hpp"

namespace rotor::cardiac {
namespace {

// Warmed up and put back, so that loading a kernel is not part of its time.
Race::Lane lane_for(const Checkpoint& start, Setup setup, const std::string& kernel) {
  require_speed(find_kernel(kernel));
  setup.kernel = kernel;
  Runner runner(Simulation(start, setup));
  for (int burst = 0; burst < 3; ++burst) {
    runner.measure_speed();
    runner.start_burst(runner.steps_for(1e-3), HUGE_VAL, nullptr);
    runner.finish_burst();
  }
  runner.simulation().return_to(start);
  return {std::move(runner)};
}

std::array<Race::Lane, 2> lanes_for(const Simulation& from, const std::string& first, const std::string& second) {
  if (from.scenario().model) refuse("{}", only_for_aliev_panfilov("a race", from.scenario()));
  const Checkpoint start = from.checkpoint(from.tissue().backend());
  return {lane_for(start, from.setup(), first), lane_for(start, from.setup(), second)};
}

}  // namespace

Race::Race(const Simulation& from, const std::string& first_kernel, const std::string& second_kernel)
    : lanes_(lanes_for(from, first_kernel, second_kernel)), start_time_(from.time()) {}

std::array<std::string, 2> Race::kernels() const {
  return {lanes_[0].runner.simulation().setup().kernel, lanes_[1].runner.simulation().setup().kernel};
}

void Race::run_a_frame(double time_units, double frame_seconds, std::span<const Canvas> canvases) {
  if (time_units > 0) {
    for (Lane& lane : lanes_) lane.runner.measure_speed();
  }
  // Where frames are slow the turns grow with them, or the race would hardly move.
  const double max_turn = std::clamp(frame_seconds / 3, 0.007, 0.05);
  const double fastest = std::min(lanes_[0].runner.seconds_per_step(), lanes_[1].runner.seconds_per_step());
  const double wanted_steps = time_units / lanes_[0].runner.simulation().run_state().scheme().dt;
  seconds_allowed_ += std::min(max_turn, wanted_steps * fastest);

  // A lane whose pass costs more than it has left saves up for it.
  for (std::size_t i = 0; i < lanes_.size(); ++i) {
    Lane& lane = lanes_[i];
    const double step_seconds = lane.runner.seconds_per_step();
    const long long pass = lane.runner.simulation().layout().steps_per_pass;
    const auto steps =
        static_cast<long long>(std::max(seconds_allowed_ - lane.seconds_spent, 0.0) / step_seconds) / pass * pass;
    lane.runner.start_burst(steps, HUGE_VAL, &canvases[i]);
    lane.runner.finish_burst();
    lane.steps += steps;
    lane.seconds_spent += static_cast<double>(steps) * step_seconds;
  }
}

}  // namespace rotor::cardiac
