#pragma once

#include <functional>
#include <optional>

#include "sim/cardiac/files/state_file.hpp"
#include "sim/cardiac/live/frame_schedule.hpp"
#include "sim/cardiac/live/history.hpp"
#include "sim/cardiac/live/pacer.hpp"
#include "sim/cardiac/live/race.hpp"
#include "sim/cardiac/live/snapshot.hpp"
#include "sim/cardiac/live/undo_stack.hpp"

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
  // The edits from here to the next call are undone together. Undo and redo return false if there is nothing to do.
  void begin_undo_step() { undo_stack_.record(simulation()); }
  bool undo() { return !race_ && undo_stack_.undo(main_.simulation()); }
  bool redo() { return !race_ && undo_stack_.redo(main_.simulation()); }
  // Says that the run is more than a built-in scenario can repeat. Any edit does so too.
  void mark_edited() { is_edited_ = true; }
  // The other takes this one's place in the window.
  void swap_with(Session& other);
  // Changes how it is computed, which starts a race again.
  void configure(const Edit& change);
  // Other equations or constants. If the tissue blows up under them, the run comes back to this moment.
  void change_model(const Dynamics& dynamics, double longest_dt);
  // Aliev-Panfilov then goes on from its equations, since its hand-written kernels know no fibres.
  void set_fibres(const Fibres& fibres);
  // After a GPU failure. Returns whether the wave could be kept.
  bool move_to_cpu();

  void set_running(bool running) { pacer_.set_running(running && tip_scan_.finite); }
  void single_step();
  // Pauses at the checkpoint nearest to `time`, or so many before or after that. Later ones stay until the run goes on.
  void rewind_to(double time, int offset = 0);
  void rewind_by(int checkpoints) { rewind_to(simulation().time(), checkpoints); }
  // To the next checkpoint; but paused at the last, it plays.
  void go_on();
  // Pauses at that time, which it reaches at full speed from the latest moment that is kept.
  void go_to(double time);
  // A copy of the run at the latest moment that is kept and not after `time`, which may be its start.
  Simulation copy_before(double time) const;
  void return_to_last_good() { history_.checkpoints().empty() ? restart() : rewind_by(0); }

  void start_race(const std::string& first_kernel, const std::string& second_kernel);
  void end_race() { race_.reset(); }
  void record_every(std::optional<double> interval);

  void show(const Layer& layer);
  std::string layer_as_vtk() { return layer_painter_.as_vtk(main_.simulation()); }
  // Whether snapshots hold the beats and the space-time plot.
  void set_analysing(bool analysing) { analysing_ = analysing; }

  // The window calls for a frame, `seconds` after its last call.
  void begin_frame(double seconds);
  bool suits(std::span<const Canvas> canvases) const;
  bool has_work_between_frames() const { return !race_ && simulation().time() < goal(); }
  // Works for a few milliseconds, or one step if that takes longer. Returns whether it drew the canvases.
  bool work(std::span<const Canvas> canvases);
  Snapshot snapshot();

 private:
  double goal() const;
  // That setup, unless it is a user's kernel that cannot compute the scenario.
  Setup setup_for(const Scenario& scenario, Setup setup);
  const Checkpoint* checkpoint_before(double time) const;
  void restart_race();
  void begin_run();
  void after_jump();
  double take_burst(long long steps, double until, const Canvas* canvas);
  void scan_tips();
  bool recover_from_blow_up();
  double sample_interval() const;
  int steps_to_sample() const;

  Runner main_;
  Pacer pacer_;
  History history_{0};
  UndoStack undo_stack_;
  Traces traces_;
  std::optional<Race> race_;
  std::optional<FrameSchedule> recording_;
  TipScan tip_scan_;
  LayerPainter layer_painter_;
  SpaceTimeRecorder space_time_;
  LastGoodModel last_good_model_;
  std::vector<BlowUpReport> blow_ups_;
  std::vector<std::string> notes_;
  bool analysing_ = false;
  bool is_edited_ = false;
  int loaded_n_ = simulation().scenario().n;

  double last_sample_ = 0;
  double cell_updates_ = 0;
  bool drew_recorded_frame_ = false;
  Stopwatch since_call_;
  Stopwatch since_drawing_;
  double drawing_seconds_ = 0;
};

}  // namespace rotor::cardiac
