#include "support/worker.hpp"

#include <utility>

#include "support/error.hpp"

namespace rotor {

Worker::Worker(ErrorHandler on_error, Task between_commands)
    : on_error_(std::move(on_error)), between_commands_(std::move(between_commands)) {}

Worker::~Worker() {
  const std::scoped_lock lock(mutex_);
  closing_ = true;
  cancellation_.request_stop();
  wake_.notify_one();
}

void Worker::post(Command command) {
  const std::scoped_lock lock(mutex_);
  commands_.emplace_back([command = std::move(command), token = cancellation_.get_token()] { command(token); });
  wake_.notify_one();
}

void Worker::cancel() {
  const std::scoped_lock lock(mutex_);
  std::exchange(cancellation_, std::stop_source()).request_stop();
}

int Worker::unfinished() const {
  const std::scoped_lock lock(mutex_);
  return static_cast<int>(commands_.size());
}

void Worker::report(Progress progress) {
  const std::scoped_lock lock(mutex_);
  progress_ = std::move(progress);
}

Worker::Progress Worker::progress() const {
  const std::scoped_lock lock(mutex_);
  return progress_;
}

void Worker::catch_errors(const std::function<void()>& action) const {
  try {
    action();
  } catch (const std::exception& error) {
    on_error_(describe(error));
  }
}

void Worker::run() {
  std::unique_lock lock(mutex_);
  for (bool more_work = false; !closing_ || !commands_.empty();) {
    wake_.wait(lock, [&] { return more_work || closing_ || !commands_.empty(); });
    // Only those that are there now, so that a stream of commands cannot starve the work between them.
    for (std::size_t left = commands_.size(); left > 0; --left) {
      std::function<void()> command = std::move(commands_.front());
      lock.unlock();
      catch_errors(std::exchange(command, nullptr));
      lock.lock();
      commands_.pop_front();
    }
    if (between_commands_ && !closing_) {
      const std::stop_token token = cancellation_.get_token();
      lock.unlock();
      more_work = false;
      catch_errors([&] { more_work = between_commands_(token); });
      lock.lock();
    }
    if (!more_work && commands_.empty()) progress_ = {};
  }
}

}  // namespace rotor
