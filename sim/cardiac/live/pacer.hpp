#pragma once

#include <algorithm>
#include <cmath>
#include <optional>

namespace rotor::cardiac {

// Decides how far in simulated time a run should have come by the next frame.
class Pacer {
 public:
  double pace = 0;                // time units a second
  bool suspended = false;         // without being paused: nobody is watching, or a measurement needs the device
  std::optional<double> stop_at;  // the run pauses whenever it gets there

  bool running() const { return running_; }
  bool moving() const { return running_ && !suspended; }
  bool is_hurrying(double now) const { return running_ && now < hurry_to_; }
  bool full_speed() const { return full_speed_; }

  void set_running(bool running) {
    running_ = running;
    forget_goal();
  }
  void set_full_speed(bool full_speed) {
    full_speed_ = full_speed;
    forget_goal();
  }
  void forget_goal() {
    goal_.reset();
    hurry_to_ = 0;
  }
  // Runs there as fast as it can, and goes on at its pace.
  void hurry_to(double time) {
    set_running(true);
    hurry_to_ = time;
  }

  // A frame is wanted, `seconds` after the last one.
  void begin_frame(double seconds, double now) {
    constexpr double max_frame_seconds = 0.25;
    frame_seconds_ = std::min(seconds, max_frame_seconds);
    // A kernel that cannot keep up builds up no debt.
    if (moving()) goal_ = std::min(goal_.value_or(now) + pace * frame_seconds_, now + pace * max_frame_seconds);
    if (moving() && now < hurry_to_) goal_ = hurry_to_;
  }

  double goal(double now) const { return !moving() ? now : full_speed_ ? HUGE_VAL : goal_.value_or(now); }
  double frame_time_units() const { return !moving() ? 0 : full_speed_ ? HUGE_VAL : pace * frame_seconds_; }
  double frame_seconds() const { return frame_seconds_; }

 private:
  bool running_ = true;
  bool full_speed_ = false;
  std::optional<double> goal_;
  double hurry_to_ = 0;
  double frame_seconds_ = 0;
};

}  // namespace rotor::cardiac
