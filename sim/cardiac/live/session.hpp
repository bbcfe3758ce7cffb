#pragma once

#include <functional>
#include <optional>

#include "sim/cardiac/files/state_file.hpp"
#include "sim/cardiac/live/history.hpp"
#include "sim/cardiac/live/race.hpp"
#include "sim/cardiac/live/snapshot.hpp"

namespace rotor::cardiac {

// A simulation as a lecturer runs it: paced, measured, rewound, raced and recorded. Use it from one thread.
class Session {
 public:
  using Edit = std::function<void(Simulation&)>;

  Session(const Scenario& scenario, const Setup& setup);

  const Simulation& simulation() const { return main_.simulation(); }
  const Traces& traces() const { return traces_; }

  void load(const Scenario& scenario);
  // Returns false if the kernel it was saved with cannot run here, so the present one goes on with it.
  bool load(const SavedState& state);
  void restart();
  // Changes the tissue or the model, of both lanes in a race.
  void edit(const Edit& change);
  // Changes how it is computed, which starts a race again.
  void configure(const Edit& change);
  // After a GPU failure. Returns whether the wave could be kept.
  bool fall_back_to_cpu();

  bool running() const { return running_; }
  bool full_speed() const { return full_speed_; }
  void set_running(bool running);
  void set_pace(double time_units_a_second) { pace_ = time_units_a_second; }
  void set_full_speed(bool full_speed);
  // Stops the work without pausing, while nobody is watching or a measurement needs the device.
  void set_suspended(bool held) { suspended_ = held; }
  void single_step();

  // Pauses at the kept checkpoint nearest to `time`. Later checkpoints stay until the run goes on from there.
  void rewind_to(double time);
  void rewind_by(int checkpoints);
  void return_to_last_good();

  void start_race(const std::string& first_kernel, const std::string& second_kernel);
  void end_race() { race_.reset(); }

  // While an interval is set, the run waits at each multiple of it until that frame has been drawn.
  void record_every(std::optional<double> interval);

  // The window calls for a frame, `seconds` after its last call.
  void begin_frame(double seconds);
  bool suits(std::span<const Canvas> canvases) const;
  bool moving() const { return running_ && !suspended_; }
  bool has_work_between_frames() const { return moving() && !race_ && simulation().time() < goal(); }
  // Works for a few milliseconds, or one step if that takes longer. Returns whether it drew the canvases.
  bool work(std::span<const Canvas> canvases);
  Snapshot snapshot();

 private:
  double goal() const;
  void restart_race();
  void begin_run();
  void jumped();
  double take_burst(long long steps, double until, const Canvas* canvas);
  void tip_scan();

  Runner main_;
  std::optional<Race> race_;
  History history_;
  Traces traces_;
  TipScan tip_scan_;

  bool running_ = true;
  bool suspended_ = false;
  bool full_speed_ = false;
  double pace_ = 0;
  double paced_goal_ = 0;
  double frame_time_units_ = 0;
  double last_sample_ = 0;
  double cell_updates_ = 0;

  std::optional<double> record_interval_;
  double next_record_ = 0;
  bool drew_recorded_frame_ = false;

  Stopwatch since_call_;
  Stopwatch since_drawing_;
  double drawing_seconds_ = 0;
};

}  // namespace rotor::cardiac
