#pragma once

#include <memory>

#include "sim/cardiac/kernels/kernel_table.hpp"
#include "sim/cardiac/model/scenario.hpp"
#include "sim/cardiac/tissue/canvas.hpp"
#include "sim/cardiac/tissue/diagnostics.hpp"

namespace rotor::cardiac {

// All of a run besides its tissue.
struct RunState {
  // A sudden change of parameters can kill a spiral, so they move to the scenario's over this much simulated time.
  static constexpr double easing_time = 100;

  std::shared_ptr<const Scenario> scenario;  // as edited so far
  double time = 0;
  long long steps = 0;
  double stimulated_until = -1;
  Parameters eased_from;
  double easing_since = -easing_time;  // a whole number

  Parameters parameters() const;
  Scheme scheme() const { return {parameters(), scenario->length / scenario->n}; }
  // When a stimulus next fires or the parameters next move.
  double next_event() const;
};

struct Checkpoint {
  RunState run_state;
  Tissue tissue;
};

// A scenario being computed, for the window and the command line alike. Use it from one thread.
// However its steps are split over calls, the result is the same. A call that throws InputError changes nothing.
class Simulation {
 public:
  Simulation(const Scenario& scenario, const Setup& setup);
  Simulation(const Checkpoint& checkpoint, const Setup& setup);

  const RunState& run_state() const { return run_state_; }
  const Scenario& scenario() const { return *run_state_.scenario; }
  const Tissue& tissue() const { return tissue_; }
  const Setup& setup() const { return setup_; }  // with "auto" resolved
  const KernelInfo& kernel() const { return find_kernel(setup_.kernel); }
  double time() const { return run_state_.time; }
  KernelLayout layout() const { return stepper_->layout(tissue_); }
  Checkpoint checkpoint(const Backend& backend) const { return {run_state_, tissue_.copy_to(backend)}; }

  // Steps while the time is below `until`, at most max_steps times, and returns how often. On the GPU the steps are
  // only queued. The last launch writes the surface, if one is given and the kernel can.
  long long advance(long long max_steps, double until = HUGE_VAL, Surface surface = 0);
  void draw(const Canvas& canvas) { diagnostics_.draw(tissue_, canvas); }

  Norms norms() { return diagnostics_.norms(tissue_); }
  TipScan tip_scan() { return diagnostics_.tip_scan(tissue_); }
  Signals signals() { return diagnostics_.signals(tissue_, scenario().probes); }

  // All of these keep the wave.
  void set_setup(const Setup& setup);
  void set_grid_size(int n);
  void ease_parameters_to(const Parameters& parameters);
  void stimulate(const Shape& shape) { tissue_.paint(shape, Paint::set_e, 1); }
  void paint_scar(const ScarStroke& stroke);
  void remove_scars();
  void add_pacemaker(const Shape& shape, double period);
  void set_stimuli(std::vector<Stimulus> stimuli);
  void set_duration(double duration) { edit_scenario().duration = duration; }
  void set_probes(std::vector<Point> probes);

  // Back to time 0 of the scenario as edited.
  void restart();
  // Keeps the setup.
  void return_to(const Checkpoint& checkpoint);

 private:
  Scenario& edit_scenario();
  void lay_out_start();
  void paint_scenario_scars();
  void fire_due_stimuli();

  Setup setup_;
  RunState run_state_;
  Tissue tissue_;
  std::unique_ptr<Stepper> stepper_;
  Diagnostics diagnostics_;
};

}  // namespace rotor::cardiac
