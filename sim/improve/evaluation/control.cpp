#include "sim/improve/evaluation/control.hpp"

#include <utility>

namespace rotor::improve {

void Control::set_paused(bool paused) {
  const std::scoped_lock lock(mutex_);
  if (std::exchange(paused_, paused) == paused) return;
  if (paused) {
    ++pauses_;
    seconds_before_pause_ += since_resumed_.seconds();
  }
  since_resumed_.restart();
  resumed_.notify_all();
}

void Control::finish_early() {
  const std::scoped_lock lock(mutex_);
  finishing_early_ = true;
}

void Control::wait_if_paused() {
  std::unique_lock lock(mutex_);
  resumed_.wait(lock, stop_.get_token(), [&] { return !paused_; });
  if (stop_.stop_requested()) throw Cancelled();
}

bool Control::finishing_early() const {
  const std::scoped_lock lock(mutex_);
  return finishing_early_;
}

int Control::pauses() const {
  const std::scoped_lock lock(mutex_);
  return pauses_;
}

double Control::seconds_unpaused() const {
  const std::scoped_lock lock(mutex_);
  return seconds_before_pause_ + (paused_ ? 0 : since_resumed_.seconds());
}

}  // namespace rotor::improve
