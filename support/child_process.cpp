#include "support/child_process.hpp"

#include <csignal>

namespace rotor {
namespace {

// Writing to a child that has died raises SIGPIPE, which would end the program.
class IgnoreBrokenPipe {
 public:
  IgnoreBrokenPipe() {
    sigemptyset(&pipe_);
    sigaddset(&pipe_, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &pipe_, &previous_);
  }
  ~IgnoreBrokenPipe() {
    const timespec no_wait{};
    sigtimedwait(&pipe_, nullptr, &no_wait);
    pthread_sigmask(SIG_SETMASK, &previous_, nullptr);
  }

 private:
  sigset_t pipe_{}, previous_{};
};

}  // namespace

ChildProcess::ChildProcess(const std::vector<std::string>& command, Errors errors)
    : errors_(errors == Errors::capture ? std::tmpfile() : nullptr, std::fclose) {
  reproc::options options;
  options.redirect.err.file = errors_.get();
  options.stop.first = {reproc::stop::kill, reproc::infinite};
  options.nonblocking = true;
  if (const std::error_code error = process_.start(command, options))
    throw std::system_error(error, "cannot start " + command.front());
}

bool ChildProcess::can_start(const std::vector<std::string>& command) try {
  const ChildProcess trial(command, Errors::capture);
  return true;
} catch (const std::system_error&) {
  return false;
}

template <class Bytes, class Move>
ChildProcess::Transfer ChildProcess::transfer(int event, Bytes bytes, const KeepWaiting& keep_waiting, Move move) {
  while (!bytes.empty()) {
    const auto [moved, error] = move(bytes);
    if (error && error != std::errc::operation_would_block) return Transfer::closed;
    if (!error) {
      bytes = bytes.subspan(moved);
    } else if (process_.poll(event, reproc::milliseconds(20)).first == 0 && keep_waiting && !keep_waiting()) {
      return Transfer::timed_out;
    }
  }
  return Transfer::done;
}

ChildProcess::Transfer ChildProcess::write(std::span<const std::uint8_t> bytes, const KeepWaiting& keep_waiting) {
  const IgnoreBrokenPipe ignore;
  return transfer(reproc::event::in, bytes, keep_waiting,
                  [&](auto rest) { return process_.write(rest.data(), rest.size()); });
}

ChildProcess::Transfer ChildProcess::read(std::span<std::uint8_t> bytes, const KeepWaiting& keep_waiting) {
  return transfer(reproc::event::out, bytes, keep_waiting,
                  [&](auto rest) { return process_.read(reproc::stream::out, rest.data(), rest.size()); });
}

ChildProcess::Exit ChildProcess::finish() {
  if (process_.close(reproc::stream::in)) kill();
  Exit exit{process_.wait(reproc::infinite).first, std::string(errors_ ? 2000 : 0, '\0')};
  if (errors_ && std::fseek(errors_.get(), 0, SEEK_SET) == 0)
    exit.errors.resize(std::fread(exit.errors.data(), 1, exit.errors.size(), errors_.get()));
  return exit;
}

}  // namespace rotor
