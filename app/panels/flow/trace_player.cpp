#include "app/panels/flow/trace_player.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "sim/flow/trace_file.hpp"

namespace rotor::app::dataflow {

std::string TracePlayer::unavailable_reason(const flow::Program& program) {
  const std::string reason = flow::unavailable_reason(program);
  return reason.empty() || flow::recording_of(program) ? "" : "This was not recorded, and " + reason;
}

void TracePlayer::ask_for(const flow::Program& program) {
  if (const std::string reason = unavailable_reason(program); !reason.empty()) return notices_.error(reason);
  program_ = program;
  run_wanted_ = flow::unavailable_reason(program).empty();
  if (!run_wanted_) return show(flow::recording(*flow::recording_of(program)), Origin::recording);
  if (!running()) start_run();
}

void TracePlayer::open(const std::filesystem::path& file) {
  show(flow::load_trace(file), Origin::file);
  run_wanted_ = false;
}

void TracePlayer::start_run() {
  program_running_ = program_;
  run_ = std::async(std::launch::async, flow::run, program_);
}

void TracePlayer::finish_run() {
  std::future<flow::Trace> finished = std::move(run_);
  if (!run_wanted_) return;
  if (program_running_ != program_) return start_run();
  try {
    show(finished.get(), Origin::run);
  } catch (const std::exception& error) {
    const std::optional<std::string> name = flow::recording_of(program_);
    notices_.error(fmt::format("The run failed{}: {}", name ? ", so this is a recording" : "", error.what()));
    if (name) show(flow::recording(*name), Origin::recording);
  }
}

// The lesson is told step by step, and a moved task leaves it where it was. The others open with the whole picture.
void TracePlayer::show(flow::Trace trace, Origin origin) {
  const bool lesson = trace.program == "lesson", same = trace_ && trace_->program == trace.program;
  trace_ = std::move(trace);
  origin_ = origin;
  pointed_ = next_pointed_ = -1;
  go_to(!lesson ? steps() : same ? done_ : 0);
}

void TracePlayer::update() {
  pointed_ = std::exchange(next_pointed_, -1);
  if (running() && run_.wait_for(std::chrono::seconds(0)) == std::future_status::ready) finish_run();
  // Any program plays for about as long.
  constexpr double seconds_to_play = 12;
  if (!playing_ || seconds_on_step() < std::min(seconds_to_play / steps(), 2.0)) return;
  go_to(done_ + 1);
  playing_ = done_ < steps();
}

void TracePlayer::go_to(int steps_done) {
  done_ = std::clamp(steps_done, 0, steps());
  playing_ = false;
  since_step_.restart();
}

void TracePlayer::toggle_playing() {
  if (std::exchange(playing_, false)) return;
  go_to(done_ == steps() ? 1 : done_ + 1);
  playing_ = done_ < steps();
}

std::string TracePlayer::provenance() const {
  if (!trace_) return "";
  return fmt::format("{} on {} with {}", origin_ == Origin::run ? "Run here" : "Recorded", trace_->card,
                     trace_->runtime);
}

}  // namespace rotor::app::dataflow
