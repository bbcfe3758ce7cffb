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
  worker_.cancel();
  if (!flow::unavailable_reason(program).empty())
    return show(flow::recording(*flow::recording_of(program)), Origin::recording);
  worker_.post([this, program](const std::stop_token& superseded) {
    if (!superseded.stop_requested()) run(program, superseded);
  });
}

void TracePlayer::show_file(flow::Trace trace) {
  show(std::move(trace), Origin::file);
  worker_.cancel();
}

void TracePlayer::run(const flow::Program& program, const std::stop_token& superseded) try {
  finished_.exchange(Run{flow::run(program), Origin::run, superseded});
} catch (const std::exception& error) {
  if (superseded.stop_requested()) return;
  const std::optional<std::string> name = flow::recording_of(program);
  notices_.error(fmt::format("The run failed{}: {}", name ? ", so this is a recording" : "", error.what()));
  if (name) finished_.exchange(Run{flow::recording(*name), Origin::recording, superseded});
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
  if (auto done = finished_.exchange(std::nullopt); done && !done->superseded.stop_requested())
    show(std::move(done->trace), done->origin);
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
