#pragma once

#include <mutex>
#include <utility>

namespace rotor {

// A value that several threads use, each under its lock.
template <class T>
class Synchronized {
 public:
  explicit Synchronized(T value = {}) : value_(std::move(value)) {}

  template <class Action>
  auto with(Action&& action) {
    const std::scoped_lock lock(mutex_);
    return action(value_);
  }
  template <class Action>
  auto with(Action&& action) const {
    const std::scoped_lock lock(mutex_);
    return action(value_);
  }
  T get() const {
    return with([](const T& value) { return value; });
  }
  T exchange(T next) {
    return with([&](T& value) { return std::exchange(value, std::move(next)); });
  }

 private:
  mutable std::mutex mutex_;
  T value_;
};

}  // namespace rotor
