#include "sim/cardiac/live/race.hpp"

namespace rotor::cardiac {
namespace {

// Warmed up and put back, so that loading a kernel is not part of its time.
Race::Lane lane_for(const Checkpoint& start, Setup setup, const std::string& kernel) {
  require_speed(find_kernel(kernel));
  setup.kernel = kernel;
  Runner runner(Simulation(start, setup));
  for (int burst = 0; burst < 3; ++burst) {
    runner.start_burst(runner.steps_for(1e-3), HUGE_VAL, nullptr);
    runner.finish_burst();
  }
  runner.simulation().return_to(start);
  return {std::move(runner)};
}

std::array<Race::Lane, 2> lanes_for(const Simulation& from, const std::string& first, const std::string& second) {
  const Checkpoint start = from.checkpoint(from.tissue().backend());
  return {lane_for(start, from.setup(), first), lane_for(start, from.setup(), second)};
}

}  // namespace

Race::Race(const Simulation& from, const std::string& first_kernel, const std::string& second_kernel)
    : lanes_(lanes_for(from, first_kernel, second_kernel)), start_time_(from.time()) {}

std::array<std::string, 2> Race::kernels() const {
  return {lanes_[0].runner.simulation().setup().kernel, lanes_[1].runner.simulation().setup().kernel};
}

void Race::run_a_frame(double time_units, std::span<const Canvas> canvases) {
  constexpr double half_a_frame = 0.007;
  const double fastest =
      std::min(lanes_[0].runner.latest_seconds_per_step(), lanes_[1].runner.latest_seconds_per_step());
  const double steps = time_units / lanes_[0].runner.simulation().run_state().scheme().dt;
  seconds_allowed_ += std::min(half_a_frame, steps * fastest);

  // A lane whose step costs more than it has left saves up for it.
  for (std::size_t i = 0; i < lanes_.size(); ++i) {
    auto& [runner, seconds_spent] = lanes_[i];
    const double affordable = std::max(seconds_allowed_ - seconds_spent, 0.0) / runner.latest_seconds_per_step();
    const long long pass = runner.simulation().layout().steps_per_pass;
    runner.start_burst(static_cast<long long>(affordable) / pass * pass, HUGE_VAL, &canvases[i]);
    seconds_spent += runner.finish_burst();
  }
}

}  // namespace rotor::cardiac
