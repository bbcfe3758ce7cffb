#pragma once

#include <memory>

#include "sim/cardiac/kernels/kernel_table.hpp"
#include "sim/cardiac/model/scenario.hpp"
#include "sim/cardiac/simulation/model_stepper.hpp"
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

  // These two are Aliev-Panfilov's.
  Parameters parameters() const;
  Scheme scheme() const { return {parameters(), scenario->dx(), scenario->longest_dt}; }
  double dt() const;
  // When a stimulus next fires or the parameters next move.
  double next_event() const;

  // Moves on while the time is below `until`, by at most max_steps, and returns by how many. The two do the work.
  long long advance(long long max_steps, double until, const std::function<void(const Shape&)>& stimulate,
                    const std::function<void(int steps, bool last)>& take_steps);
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
  const KernelInfo& kernel() const { return kernel_for(scenario(), setup_); }
  double time() const { return run_state_.time; }
  KernelLayout layout() const;
  Checkpoint checkpoint(const Backend& backend) const { return {run_state_, tissue_.copy_to(backend)}; }

  // Steps while the time is below `until`, at most max_steps times, and returns how often. On the GPU the steps are
  // only queued. The last launch writes the surface, if one is given and the kernel can.
  long long advance(long long max_steps, double until = HUGE_VAL, Surface surface = 0);
  void draw(const Canvas& canvas) { diagnostics_.draw(tissue_, canvas); }

  Norms norms() { return diagnostics_.norms(tissue_); }
  TipScan tip_scan() { return diagnostics_.tip_scan(tissue_); }
  Signals signals() { return diagnostics_.signals(tissue_, scenario().probes); }
  LineProfile along(Line line) { return diagnostics_.along(tissue_, line); }
  // As ModelStepper::evaluate. Aliev-Panfilov on its own kernels has no such variables.
  bool evaluate(const std::string& variable, Memory& out);

  // All of these keep the wave.
  void set_setup(const Setup& setup);
  void set_grid_size(int n);
  void ease_parameters_to(const Parameters& parameters);
  // Other equations, constants or diffusion, at once. States keep their values by name.
  void set_model(const Dynamics& dynamics, double longest_dt);
  void set_fibres(const Fibres& fibres);
  void set_longest_dt(double dt) { edit_scenario().longest_dt = dt; }
  void stimulate(const Shape& shape);
  void paint_scar(const ScarStroke& stroke);
  void remove_scars();
  void set_scars(const std::vector<ScarStroke>& strokes);
  void add_pacemaker(const Shape& shape, double period);
  void set_stimuli(std::vector<Stimulus> stimuli);
  void set_duration(double duration) { edit_scenario().duration = duration; }
  void set_probes(std::vector<Point> probes);
  void set_line(std::optional<Line> line) { edit_scenario().line = line; }

  // Back to time 0 of the scenario as edited.
  void restart();
  // Keeps the setup.
  void return_to(const Checkpoint& checkpoint);

 private:
  // One of the two is null.
  struct Steppers {
    Steppers(const Scenario& scenario, const Setup& setup);

    std::unique_ptr<Stepper> hand_written;
    std::unique_ptr<ModelStepper> from_equations;
  };

  Scenario& edit_scenario();
  void lay_out_start();
  void paint_scenario_scars();

  Setup setup_;
  RunState run_state_;
  Tissue tissue_;
  Steppers steppers_;
  Diagnostics diagnostics_;
};

}  // namespace rotor::cardiac
