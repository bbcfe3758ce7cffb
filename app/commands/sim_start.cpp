#include <fmt/format.h>

#include "app/commands/check_options.hpp"
#include "app/commands/sim_run.hpp"
#include "sim/cardiac/files/scenario_file.hpp"
#include "sim/cardiac/files/state_file.hpp"
#include "sim/cardiac/kernels/assignment/switches.hpp"
#include "sim/cardiac/kernels/assignment/version.hpp"
#include "sim/cardiac/kernels/block_shape.hpp"
#include "sim/cardiac/kernels/cpu_options.hpp"
#include "sim/cardiac/kernels/v5_options.hpp"
#include "sim/cardiac/model/cell_model.hpp"
#include "sim/flow/heart/strips_kernel.hpp"
#include "support/files.hpp"

// From the flags of `rotor sim` to a run. Everything is checked before anything is computed or printed.
namespace rotor::app {
namespace {
using namespace cardiac;

constexpr double max_steps = 1e11;
constexpr double max_plots = 1e5;
constexpr double max_trace_rows = 1e7;

Simulation resume(const SimOptions& options, const Console& console) {
  SavedState state = read_state(options.scenario.value());
  check_resumes(options, state.checkpoint.run_state);
  if (!options.kernel && !options.emulate && !can_run(state.setup)) {
    console.err << fmt::format("rotor: note: it was saved with {:?}, which cannot run here, so it goes on with {}\n",
                               std::exchange(state.setup.kernel, "auto"), find_kernel("auto").name);
  }
  Simulation simulation(state.checkpoint,
                        with_flags(state.setup, options, *state.checkpoint.run_state.scenario, console));
  check_grid_size(options.n.value_or(simulation.tissue().n()));
  simulation.set_grid_size(static_cast<int>(options.n.value_or(simulation.tissue().n())));
  return simulation;
}

Simulation start(const SimOptions& options, const Console& console) {
  const Scenario scenario = scenario_with_flags(options.scenario, options.n, options.model);
  return {scenario, with_flags({.precision = Precision::f64}, options, scenario, console)};
}

void check_has_variable(const Scenario& scenario, const std::string& name) {
  const FieldSet& fields = scenario.fields();
  if (scenario.model ? scenario.model->cell->equations->find(name) == nullptr
                     : std::ranges::count(fields.names, name) == 0)
    refuse("--field takes activation, or a variable's full name such as {}, not '{}'", fields.names[fields.potential],
           name);
}

void check_outputs(const SimOptions& options, const RunState& run_state) {
  const Scenario& scenario = *run_state.scenario;
  const double end = scenario.duration, span = end - run_state.time;
  if (!options.times.empty() && (options.times.front() < run_state.time - run_state.dt() || options.times.back() > end))
    refuse("--times must lie within the run, from {:g} to {:g}", run_state.time, end);
  if (const double plot = options.plot_interval; !(plot >= 0) || (plot > 0 && span / plot > max_plots))
    refuse("-p must be 0, or an interval that gives at most {} pictures, not {}", max_plots, plot);
  if (const double steps = span / run_state.dt(); steps > max_steps)
    refuse("t = {} would take {:.1e} steps on this grid; the limit is {:.0e}", end, steps, max_steps);
  if (options.traces && span / trace_interval(scenario) > max_trace_rows)
    refuse("--traces takes at most {:.0e} time units, not {:g}", max_trace_rows * trace_interval(scenario), span);
  if (!options.field.empty() && options.field != activation_field) check_has_variable(scenario, options.field);
}

}  // namespace

double trace_interval(const Scenario& scenario) { return scenario.model ? 0.1 * scenario.scales().time : 0.5; }

bool resumes(const SimOptions& options) {
  return lower_case_extension(options.scenario.value_or("")) == state_extension;
}

void check_start(const SimOptions& options) {
  if (options.duration && !(*options.duration > 0 && *options.duration <= 1e9))
    refuse("the time to simulate must be above 0 and at most 1e9, not {}", *options.duration);
  if (resumes(options) && (options.model.model || options.model.dx))
    refuse("a saved state has its own model and width; leave out --model and --dx");
}

void check_resumes(const SimOptions& options, const RunState& saved) {
  if (options.duration && *options.duration <= saved.time)
    refuse("{} is at t = {:g} already; -t is the time to stop at, so give a later one", options.scenario.value(),
           saved.time);
}

Setup with_flags(Setup setup, SimOptions options, const Scenario& scenario, const Console& console) {
  if (options.kernel) options.kernel = kernel_for_flag(*options.kernel, scenario);
  if (scenario.model && (options.emulate || options.copy || !options.ghosts.empty()))
    refuse("{}", only_for_aliev_panfilov(options.emulate ? "--emulate"
                                         : options.copy  ? "--copy"
                                                         : "--ghosts",
                                         scenario));
  setup.kernel = options.kernel.value_or(setup.kernel);
  if (options.kernel && lower_case_extension(*options.kernel) == ".cu") {
    check::Options guesses = options.guesses;
    if (options.block_width && options.block_height)
      guesses.block = BlockShape::of(BlockShape{*options.block_width, *options.block_height}.applied_to({}));
    setup = with_users_kernel(setup, *options.kernel, guesses, options.emulate, console);
  }
  if (options.emulate) setup.kernel = emulated_name(setup.kernel);
  setup = with_ghosts(setup, options.ghosts).with(copy_option, options.copy ? 1 : 0);
  if (!options.ghosts.empty() && *ghosts_of(setup) == '\0') refuse("--ghosts needs one of the kernels v1 to v4");
  if (options.copy && !copies_to_host(setup)) refuse("--copy needs one of the kernels v1 to v4t, on a GPU");
  if (options.precision) setup.precision = parse_precision(*options.precision);
  setup = setup.with(compensation_option, options.compensate ? 1 : 0);
  if (options.compensate && (scenario.model || !is_compensated(setup)))
    refuse("--compensate needs the kernel v5, --precision f32 and Aliev-Panfilov's own equations");
  if (options.threads && *options.threads < 1) refuse("-o must be at least 1, not {}", *options.threads);
  if (options.split != flow::Split{} && setup.kernel != flow::strips_kernel_name)
    refuse("--strips, --places, --cpu-share and --apart need --kernel {}", flow::strips_kernel_name);
  const BlockShape block = BlockShape::of(setup);
  setup = BlockShape{options.block_width.value_or(block.width), options.block_height.value_or(block.height)}.applied_to(
      setup);
  return options.split.applied_to(setup).with(threads_option, options.threads.value_or(0));
}

RunState with_flags(RunState run_state, const SimOptions& options, const Console& console) {
  if (options.model.dt) run_state = with_time_step(run_state, *options.model.dt);
  const auto scenario = std::make_shared<Scenario>(*run_state.scenario);
  if (!options.times.empty()) scenario->duration = std::max(options.times.back(), run_state.dt());
  scenario->duration = options.duration.value_or(scenario->duration);
  run_state.scenario = scenario;
  check_outputs(options, run_state);
  if (scenario->duration <= run_state.time)
    console.err << "rotor: note: the saved run is at its end; give a later -t to go on\n";
  return run_state;
}

void check_output_files(const SimOptions& options) {
  for (const auto& file : {options.png, options.save, options.traces, options.vtk, options.figure, options.timeline}) {
    if (file) check_writable(*file);
  }
}

Simulation prepare_simulation(const SimOptions& options, const Console& console) {
  check_start(options);
  if (options.timeline) refuse("--timeline shows the ranks of an MPI job; start it with mpirun -np 2 rotor sim ...");
  Simulation simulation = resumes(options) ? resume(options, console) : start(options, console);
  const RunState wanted = with_flags(simulation.run_state(), options, console);
  simulation.set_longest_dt(wanted.scenario->longest_dt);
  simulation.set_duration(wanted.scenario->duration);
  check_output_files(options);
  if (options.px || options.py || options.nocomm)
    console.err
        << "rotor: note: -x, -y and -k are for the ranks of Open MPI's mpirun and do nothing here; --bx and --by "
           "set the block\n";
  return simulation;
}

}  // namespace rotor::app
