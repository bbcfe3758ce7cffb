#include "sim/cardiac/live/session_worker.hpp"

#include <utility>

namespace rotor::cardiac {

SessionWorker::SessionWorker(Session session, Listener listener)
    : session_(std::move(session)), listener_(std::move(listener)) {}

SessionWorker::~SessionWorker() {
  // Kernels may still be writing to the window's textures.
  post([](Session& session) { session.simulation().tissue().backend().wait(); });
}

void SessionWorker::post(Command command) {
  worker_.post([this, number = ++commands_posted_, command = std::move(command)](const std::stop_token&) {
    commands_run_ = number;
    has_unshown_changes_ = true;
    command(session_);  // if this breaks the GPU, the next piece of work finds out
  });
}

void SessionWorker::request_frame(std::vector<Canvas> canvases) {
  worker_.post([this, canvases = std::move(canvases)](const std::stop_token&) {
    canvases_ = canvases;
    session_.begin_frame(std::exchange(since_request_, {}).seconds());
  });
}

std::optional<SessionWorker::Frame> SessionWorker::take_frame() {
  return outbox_.with([](Outbox& outbox) { return std::exchange(outbox.frame, std::nullopt); });
}

bool SessionWorker::settled() const {
  return outbox_.with([&](const Outbox& outbox) { return outbox.commands_shown == commands_posted_ && !outbox.frame; });
}

bool SessionWorker::advance() {
  has_unshown_changes_ |= session_.pacer().moving();
  std::optional<Frame> frame = has_unshown_changes_ ? work() : std::nullopt;
  const bool has_frame = frame.has_value();
  if (has_frame) {
    has_unshown_changes_ = !frame->drawn;
    canvases_.clear();
  }
  outbox_.with([&](Outbox& outbox) {
    outbox.commands_shown = has_unshown_changes_ ? -1 : commands_run_;
    if (has_frame) outbox.frame = std::move(frame);
  });
  if (has_frame) listener_.frame_ready();
  return (has_unshown_changes_ && !canvases_.empty()) || session_.has_work_between_frames();
}

std::optional<SessionWorker::Frame> SessionWorker::work() {
  try {
    if (!canvases_.empty() && !session_.suits(canvases_)) return Frame{session_.snapshot(), false, commands_run_};
    if (session_.work(canvases_)) return Frame{session_.snapshot(), true, commands_run_};
  } catch (const std::exception& error) {
    const bool kept = session_.move_to_cpu();
    listener_.error(fmt::format("The simulation failed: {}. It {} on the CPU.", describe(error),
                                kept ? "goes on" : "starts again"));
  }
  return std::nullopt;
}

}  // namespace rotor::cardiac
