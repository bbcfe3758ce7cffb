#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <string>
#include <thread>

namespace rotor {

// A background thread that runs commands in order. They hand their results back through a Synchronized value. No call
// but the destructor waits, so declare a Worker after everything that its commands use.
class Worker {
 public:
  using Command = std::function<void(const std::stop_token& cancelled)>;
  // Called on the worker's thread with what a command threw. The next command runs all the same.
  using ErrorHandler = std::function<void(const std::string& message)>;
  // A short piece of continuous work, done after each run of commands and again for as long as it returns true.
  using Task = std::function<bool(const std::stop_token& cancelled)>;

  struct Progress {
    double fraction = 0;
    std::string text;
  };

  explicit Worker(ErrorHandler on_error, Task between_commands = nullptr);
  // Cancels, and waits for the commands. One that must not be lost, such as a save, ignores its token.
  ~Worker();

  void post(Command command);
  // Signals the token of every command posted so far.
  void cancel();
  int unfinished() const;

  // For commands to call. It is cleared when the last of them has finished.
  void report(Progress progress);
  Progress progress() const;

 private:
  void run();
  void catch_errors(const std::function<void()>& action) const;

  ErrorHandler on_error_;
  Task between_commands_;

  mutable std::mutex mutex_;
  std::condition_variable wake_;
  std::deque<std::function<void()>> commands_;  // the first may be running
  std::stop_source cancellation_;
  Progress progress_;
  bool closing_ = false;
  std::jthread thread_{[this] { run(); }};
};

}  // namespace rotor
