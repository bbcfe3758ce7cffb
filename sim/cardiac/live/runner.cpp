#include "sim/cardiac/live/runner.hpp"

#include <utility>

namespace rotor::cardiac {

long long Runner::steps_for(double seconds) const {
  constexpr double max_pass_seconds = 0.15;
  if (latest_ == 0) return 1;
  const long long pass = simulation_.layout().steps_per_pass;
  const long long steps = std::max(1LL, static_cast<long long>(seconds / latest_));
  return static_cast<double>(pass) * latest_ > max_pass_seconds ? steps : std::max(pass, steps / pass * pass);
}

void Runner::start_burst(long long steps, double until, const Canvas* canvas) {
  const bool kernel_draws =
      canvas != nullptr && canvas->stride == 1 && canvas->surface != 0 && simulation_.kernel().draws;
  timer_->start();
  burst_steps_ = simulation_.advance(steps, until, kernel_draws ? canvas->surface : 0);
  timer_->stop();
  if (canvas != nullptr && (burst_steps_ == 0 || !kernel_draws)) simulation_.draw(*canvas);
}

double Runner::finish_burst(bool at_full_speed) {
  if (burst_steps_ == 0) return 0;
  const double seconds = timer_->seconds();
  latest_ = seconds / static_cast<double>(burst_steps_);
  meter_.offer_burst(seconds, burst_steps_, simulation_.layout().steps_per_pass, at_full_speed);
  return seconds;
}

void Runner::forget_speed() {
  latest_ = 0;
  meter_ = {};
  timer_ = simulation_.tissue().backend().make_timer();
}

}  // namespace rotor::cardiac
