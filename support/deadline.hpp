#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <stop_token>
#include <thread>

namespace rotor {

// A stop that is requested after some time, or as soon as another is.
class Deadline {
 public:
  explicit Deadline(double seconds, const std::stop_token& outer = {})
      : follow_(outer, Request{source_}), timer_([this, seconds](const std::stop_token& destroyed) {
          std::mutex mutex;
          std::unique_lock lock(mutex);
          std::condition_variable_any().wait_for(lock, destroyed, std::chrono::duration<double>(seconds),
                                                 [] { return false; });
          source_.request_stop();
        }) {}

  std::stop_token token() const { return source_.get_token(); }

 private:
  struct Request {
    std::stop_source& source;
    void operator()() const { source.request_stop(); }
  };

  std::stop_source source_;
  std::stop_callback<Request> follow_;
  std::jthread timer_;
};

}  // namespace rotor
