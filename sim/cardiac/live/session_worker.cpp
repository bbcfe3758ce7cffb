#include "sim/cardiac/live/session_worker.hpp"

#include <utility>

#include "support/error.hpp"

namespace rotor::cardiac {

SessionWorker::SessionWorker(Session session, Listener listener)
    : session_(std::move(session)),
      listener_(std::move(listener)),
      thread_([this](const std::stop_token& stop) { serve(stop); }) {}

void SessionWorker::post(Command command) {
  const std::scoped_lock lock(mutex_);
  commands_.push_back(std::move(command));
  changed_.notify_one();
}

void SessionWorker::request_frame(std::vector<Canvas> canvases) {
  const std::scoped_lock lock(mutex_);
  request_ = std::move(canvases);
  changed_.notify_one();
}

std::optional<SessionWorker::Frame> SessionWorker::take_frame() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(frame_, std::nullopt);
}

bool SessionWorker::settled() const {
  const std::scoped_lock lock(mutex_);
  return commands_.empty() && !unshown_changes_ && !frame_;
}

void SessionWorker::serve(const std::stop_token& stop) {
  std::vector<Canvas> canvases;
  Stopwatch since_request;
  const auto has_work = [&] {
    const bool frame_wanted = !canvases.empty() && (unshown_changes_ || session_.moving());
    return !commands_.empty() || !request_.empty() || frame_wanted || session_.has_work_between_frames();
  };

  std::unique_lock lock(mutex_);
  while (changed_.wait(lock, stop, has_work) && !stop.stop_requested()) {
    const std::vector<Command> commands = std::exchange(commands_, {});
    const bool requested = !request_.empty();
    if (requested) canvases = std::exchange(request_, {});
    const bool changed = unshown_changes_ |= !commands.empty();
    lock.unlock();

    for (const Command& command : commands) run_command(command);
    if (requested) {
      session_.begin_frame(since_request.seconds());
      since_request.restart();
    }
    const bool was_moving = session_.moving();
    std::optional<Frame> frame = changed || was_moving ? work(canvases) : std::nullopt;

    lock.lock();
    unshown_changes_ = frame ? !frame->drawn : changed || was_moving;
    if (!frame) continue;
    canvases.clear();
    frame_ = std::move(frame);
    listener_.frame_ready();
  }
  // Kernels may still be writing to the window's textures.
  lock.unlock();
  run_command([](Session& session) { finish_work(session.simulation().tissue().place()); });
}

void SessionWorker::run_command(const Command& command) {
  try {
    command(session_);
  } catch (const std::exception& error) {
    // If this has broken the GPU, the next piece of work finds out.
    listener_.error(describe(error));
  }
}

std::optional<SessionWorker::Frame> SessionWorker::work(std::span<const Canvas> canvases) {
  try {
    if (!canvases.empty() && !session_.suits(canvases)) return Frame{session_.snapshot(), false};
    if (session_.work(canvases)) return Frame{session_.snapshot(), true};
  } catch (const std::exception& error) {
    recover_from(describe(error));
  }
  return std::nullopt;
}

void SessionWorker::recover_from(const std::string& failure) {
  run_command([&](Session& session) {
    const bool kept = session.fall_back_to_cpu();
    listener_.error("The simulation failed: " + failure +
                    (kept ? ". It goes on on the CPU." : ". It starts again on the CPU."));
  });
}

}  // namespace rotor::cardiac
