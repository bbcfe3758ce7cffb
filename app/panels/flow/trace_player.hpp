#pragma once

#include "app/shell/notices.hpp"
#include "sim/flow/program.hpp"
#include "support/synchronized.hpp"
#include "support/worker.hpp"

namespace rotor::app::dataflow {

// In the order in which a lecture takes them, starting from the second.
enum class View { graph, loops, clauses };

struct Display {
  View view = View::graph;
  bool growing = false;  // the graph has only the tasks that the program has reached
  bool critical_path = false;
};

// The trace on show, how it came, and how far the lecturer has stepped through it. Programs run on another thread.
class TracePlayer {
 public:
  enum class Origin { run, recording, file };

  explicit TracePlayer(Notices& notices) : notices_(notices) {}

  // Runs it, or where it cannot run shows its recording. The trace on show stays until the new one is there.
  void ask_for(const flow::Program& program);
  // Why asking would bring nothing, or nothing.
  static std::string unavailable_reason(const flow::Program& program);
  void show_file(flow::Trace trace);
  // Takes a finished run, and plays on.
  void update();

  Display display;

  const flow::Program& program() const { return program_; }
  bool running() const {
    return worker_.unfinished() > 0 || finished_.with([](const auto& run) { return run.has_value(); });
  }
  const flow::Trace* trace() const { return trace_ ? &*trace_ : nullptr; }
  Origin origin() const { return origin_; }
  // "Recorded on NVIDIA H100 with CUDASTF 3.2.0"
  std::string provenance() const;

  int steps() const { return trace_ ? static_cast<int>(trace_->steps.size()) : 0; }
  int steps_done() const { return done_; }
  int current() const { return done_ - 1; }  // the step in the spotlight, or -1
  double seconds_on_step() const { return since_step_.seconds(); }
  void go_to(int steps_done);
  bool playing() const { return playing_; }
  void toggle_playing();
  void pause() { playing_ = false; }

  // The step under the pointer in any view, or -1. Views report it in one frame and show it in the next.
  int pointed() const { return pointed_; }
  void point_at(int step) { next_pointed_ = step; }

 private:
  struct Run {
    flow::Trace trace;
    Origin origin;
    std::stop_token superseded;
  };

  void run(const flow::Program& program, const std::stop_token& superseded);
  void show(flow::Trace trace, Origin origin);

  Notices& notices_;
  flow::Program program_;
  std::optional<flow::Trace> trace_;
  Origin origin_ = Origin::run;
  int done_ = 0;
  bool playing_ = false;
  Stopwatch since_step_;
  int pointed_ = -1;
  int next_pointed_ = -1;
  Synchronized<std::optional<Run>> finished_;
  Worker worker_{[this](const std::string& error) { notices_.error(error); }};
};

}  // namespace rotor::app::dataflow
