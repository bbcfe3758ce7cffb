#pragma once

#include "sim/cardiac/live/session.hpp"
#include "support/synchronized.hpp"
#include "support/worker.hpp"

namespace rotor::cardiac {

// A Session in the background. No call here waits for a step, however slow the kernel.
//
// The window lends canvases with request_frame and gets them back with take_frame, drawn and with the snapshot that
// matches. While nothing changes, the session keeps them and both threads sleep.
class SessionWorker {
 public:
  using Command = std::function<void(Session&)>;

  // Both are called on the worker's thread.
  struct Listener {
    std::function<void()> frame_ready;
    Worker::ErrorHandler error;
  };

  struct Frame {
    Snapshot snapshot;
    bool drawn;  // false if the canvases no longer suited the session
    long long commands_run;
  };

  SessionWorker(Session session, Listener listener);
  ~SessionWorker();

  // Commands run in order. What one throws goes to the listener, and the run goes on.
  void post(Command command);
  // At most one request may be open.
  void request_frame(std::vector<Canvas> canvases);
  std::optional<Frame> take_frame();
  // Whether every command so far has run and shows in a frame that was taken.
  bool settled() const;
  long long commands_posted() const { return commands_posted_; }

 private:
  struct Outbox {
    std::optional<Frame> frame;
    long long commands_shown = -1;  // or -1 while there are changes that no frame has shown
  };

  bool advance();
  std::optional<Frame> work();

  Session session_;
  Listener listener_;
  long long commands_posted_ = 0;
  Synchronized<Outbox> outbox_;

  // The worker's own.
  long long commands_run_ = 0;
  bool has_unshown_changes_ = true;
  std::vector<Canvas> canvases_;
  Stopwatch since_request_;

  Worker worker_{listener_.error, [this](const std::stop_token&) { return advance(); }};
};

}  // namespace rotor::cardiac
