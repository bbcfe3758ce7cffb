#pragma once

#include <condition_variable>
#include <exception>
#include <mutex>
#include <stop_token>

#include "support/stopwatch.hpp"

namespace rotor::improve {

struct Cancelled : std::exception {};

// How other threads steer a search.
class Control {
 public:
  void set_paused(bool paused);
  // The search breeds no more, and goes on to its winner.
  void finish_early();
  void cancel() { stop_.request_stop(); }

  // The search calls this between pieces of work. It waits out a pause, and throws Cancelled.
  void wait_if_paused();
  bool finishing_early() const;
  int pauses() const;
  double seconds_unpaused() const;
  std::stop_token stop_token() const { return stop_.get_token(); }

 private:
  mutable std::mutex mutex_;
  std::condition_variable_any resumed_;
  std::stop_source stop_;
  bool paused_ = false;
  bool finishing_early_ = false;
  int pauses_ = 0;
  double seconds_before_pause_ = 0;
  Stopwatch since_resumed_;
};

}  // namespace rotor::improve
