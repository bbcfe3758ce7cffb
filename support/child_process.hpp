#pragma once

#include <cstdio>
#include <functional>
#include <memory>
#include <reproc++/reproc.hpp>
#include <span>
#include <string>
#include <vector>

namespace rotor {

// Another program, with pipes to its standard input and output. No shell is involved, so arguments stay text.
// Destroying it kills it.
class ChildProcess {
 public:
  enum class Errors { inherit, capture };
  enum class Transfer { done, closed, timed_out };
  // Asked every few milliseconds while the child is silent. Without one, a call waits for ever.
  using KeepWaiting = std::function<bool()>;

  struct Exit {
    int status;
    std::string errors;  // their beginning, if they were captured
  };

  // Throws std::system_error if it cannot start.
  explicit ChildProcess(const std::vector<std::string>& command, Errors errors = Errors::inherit);
  static bool can_start(const std::vector<std::string>& command);

  // Both move all of the bytes.
  Transfer write(std::span<const std::uint8_t> bytes, const KeepWaiting& keep_waiting = nullptr);
  Transfer read(std::span<std::uint8_t> bytes, const KeepWaiting& keep_waiting = nullptr);
  // Closes its input and waits for its end.
  Exit finish();
  // Returns at once, and false if it had ended already.
  bool kill() { return !process_.kill(); }
  int id() { return process_.pid().first; }

 private:
  template <class Bytes, class Move>
  Transfer transfer(int event, Bytes bytes, const KeepWaiting& keep_waiting, Move move);

  std::unique_ptr<FILE, int (*)(FILE*)> errors_;
  reproc::process process_;
};

}  // namespace rotor
