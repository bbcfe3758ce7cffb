#pragma once

#include <functional>
#include <optional>

#include "sim/cardiac/files/state_file.hpp"
#include "sim/cardiac/live/frame_schedule.hpp"
#include "sim/cardiac/live/history.hpp"
#include "sim/cardiac/live/pacer.hpp"
#include "sim/cardiac/live/race.hpp"
#include "sim/cardiac/live/snapshot.hpp"

namespace rotor::cardiac {

// A simulation as the window runs it. It keeps its parts in step: the pacer, the history, the traces, and a race or a
// recording. Use it from one thread.
class Session {
 public:
  using Edit = std::function<void(Simulation&)>;

  explicit Session(Simulation simulation);
  Session(const Scenario& scenario, const Setup& setup) : Session(Simulation(scenario, setup)) {}

  const Simulation& simulation() const { return main_.simulation(); }
  const Traces& traces() const { return traces_; }
  Pacer& pacer() { return pacer_; }

  void load(const Scenario& scenario);
  // Returns false if the kernel it was saved with cannot run here, so the present one goes on with it.
  bool load(const SavedState& state);
  void restart();
  // Changes the tissue or the model, of both lanes in a race.
  void edit(const Edit& change);
  // Changes how it is computed, which starts a race again.
  void configure(const Edit& change);
  // After a GPU failure. Returns whether the wave could be kept.
  bool move_to_cpu();

  void set_running(bool running) { pacer_.set_running(running && tip_scan_.finite); }
  void single_step();
  // Pauses at the checkpoint nearest to `time`, or so many before or after that. Later ones stay until the run goes on.
  void rewind_to(double time, int offset = 0);
  void rewind_by(int checkpoints) { rewind_to(simulation().time(), checkpoints); }
  void return_to_last_good() { history_.checkpoints().empty() ? restart() : rewind_by(0); }

  void start_race(const std::string& first_kernel, const std::string& second_kernel);
  void end_race() { race_.reset(); }
  void record_every(std::optional<double> interval);

  // The window calls for a frame, `seconds` after its last call.
  void begin_frame(double seconds);
  bool suits(std::span<const Canvas> canvases) const;
  bool has_work_between_frames() const { return !race_ && simulation().time() < goal(); }
  // Works for a few milliseconds, or one step if that takes longer. Returns whether it drew the canvases.
  bool work(std::span<const Canvas> canvases);
  Snapshot snapshot();

 private:
  double goal() const;
  void restart_race();
  void begin_run();
  void after_jump();
  double take_burst(long long steps, double until, const Canvas* canvas);
  void scan_tips();

  Runner main_;
  Pacer pacer_;
  History history_{0};
  Traces traces_;
  std::optional<Race> race_;
  std::optional<FrameSchedule> recording_;
  TipScan tip_scan_;

  double last_sample_ = 0;
  double cell_updates_ = 0;
  bool drew_recorded_frame_ = false;
  Stopwatch since_call_;
  Stopwatch since_drawing_;
  double drawing_seconds_ = 0;
};

}  // namespace rotor::cardiac
