#include "sim/cardiac/live/live_lab.hpp"

#include <utility>

#include "support/error.hpp"

namespace rotor::cardiac {

LiveLab::LiveLab(Lab lab, Listener listener)
    : lab_(std::move(lab)),
      listener_(std::move(listener)),
      thread_([this](const std::stop_token& stop) { serve(stop); }) {}

void LiveLab::post(Command command) {
  const std::scoped_lock lock(mutex_);
  commands_.push_back(std::move(command));
  changed_.notify_one();
}

void LiveLab::request_frame(std::vector<Canvas> canvases) {
  const std::scoped_lock lock(mutex_);
  request_ = std::move(canvases);
  changed_.notify_one();
}

std::optional<LiveLab::Frame> LiveLab::take_frame() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(frame_, std::nullopt);
}

bool LiveLab::settled() const {
  const std::scoped_lock lock(mutex_);
  return commands_.empty() && !unshown_changes_ && !frame_;
}

void LiveLab::serve(const std::stop_token& stop) {
  std::vector<Canvas> canvases;
  Stopwatch since_request;
  const auto has_work = [&] {
    const bool frame_wanted = !canvases.empty() && (unshown_changes_ || lab_.moving());
    return !commands_.empty() || !request_.empty() || frame_wanted || lab_.has_work_between_frames();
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
      lab_.begin_frame(since_request.seconds());
      since_request.restart();
    }
    const bool was_moving = lab_.moving();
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
  run_command([](Lab& lab) { finish_work(lab.simulation().tissue().place()); });
}

void LiveLab::run_command(const Command& command) {
  try {
    command(lab_);
  } catch (const std::exception& error) {
    // If this has broken the GPU, the next piece of work finds out.
    listener_.complain(describe(error));
  }
}

std::optional<LiveLab::Frame> LiveLab::work(std::span<const Canvas> canvases) {
  try {
    if (!canvases.empty() && !lab_.suits(canvases)) return Frame{lab_.snapshot(), false};
    if (lab_.work(canvases)) return Frame{lab_.snapshot(), true};
  } catch (const std::exception& error) {
    recover_from(describe(error));
  }
  return std::nullopt;
}

void LiveLab::recover_from(const std::string& failure) {
  run_command([&](Lab& lab) {
    const bool kept = lab.fall_back_to_cpu();
    listener_.complain("The simulation failed: " + failure +
                       (kept ? ". It goes on on the CPU." : ". It starts again on the CPU."));
  });
}

}  // namespace rotor::cardiac
