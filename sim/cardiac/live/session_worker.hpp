#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "sim/cardiac/live/session.hpp"

namespace rotor::cardiac {

// A Session on a thread of its own. No call here waits for a step, however slow the kernel.
//
// The window lends canvases with request_frame and gets them back with take_frame, drawn and with the snapshot that
// matches. While nothing changes, the session keeps them and both threads sleep.
class SessionWorker {
 public:
  using Command = std::function<void(Session&)>;

  // Both are called on the session's thread.
  struct Listener {
    std::function<void()> frame_ready;
    std::function<void(const std::string&)> error;
  };

  struct Frame {
    Snapshot snapshot;
    bool drawn;  // false if the canvases no longer suited the session
  };

  SessionWorker(Session session, Listener listener);

  // Commands run in order. What one throws goes to the listener, and the run goes on.
  void post(Command command);
  // At most one request may be open.
  void request_frame(std::vector<Canvas> canvases);
  std::optional<Frame> take_frame();
  // Whether every command so far has run and shows in a frame that was taken.
  bool settled() const;

 private:
  void serve(const std::stop_token& stop);
  void run_command(const Command& command);
  std::optional<Frame> work(std::span<const Canvas> canvases);
  void recover_from(const std::string& failure);

  Session session_;
  Listener listener_;

  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  std::vector<Command> commands_;
  std::vector<Canvas> request_;
  std::optional<Frame> frame_;
  bool unshown_changes_ = true;
  std::jthread thread_;
};

}  // namespace rotor::cardiac
