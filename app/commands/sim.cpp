#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "app/commands/sim_options.hpp"
#include "app/commands/terminal_progress.hpp"
#include "app/tissue_image.hpp"
#include "sim/cardiac/files/scenario_file.hpp"
#include "sim/cardiac/files/state_file.hpp"
#include "sim/cardiac/kernels/assignment/switches.hpp"
#include "sim/cardiac/kernels/assignment/version.hpp"
#include "sim/cardiac/kernels/block_shape.hpp"
#include "sim/cardiac/kernels/cpu_options.hpp"
#include "sim/cardiac/live/traces.hpp"
#include "sim/cardiac/measure/benchmark.hpp"
#include "sim/flow/heart/strips_kernel.hpp"
#include "support/files.hpp"

namespace rotor::app {
namespace {
using namespace cardiac;

constexpr double max_steps = 1e11;
constexpr double max_plots = 1e5;
constexpr double trace_interval = 0.5, max_trace_rows = 1e7;

Setup with_flags(Setup setup, const SimOptions& options) {
  setup.kernel = options.kernel.value_or(setup.kernel);
  if (options.emulate) setup.kernel = emulated_name(setup.kernel);
  setup = with_ghosts(setup, options.ghosts).with(copy_option, options.copy ? 1 : 0);
  if (!options.ghosts.empty() && *ghosts_of(setup) == '\0') refuse("--ghosts needs one of the kernels v1 to v4");
  if (options.copy && !copies_to_host(setup)) refuse("--copy needs one of the kernels v1 to v4t, on a GPU");
  if (options.precision) setup.precision = parse_precision(*options.precision);
  if (options.threads && *options.threads < 1) refuse("-o must be at least 1, not {}", *options.threads);
  if (options.split != flow::Split{} && setup.kernel != flow::strips_kernel_name)
    refuse("--strips, --places, --cpu-share and --apart need --kernel {}", flow::strips_kernel_name);
  const BlockShape block = BlockShape::of(setup);
  setup = BlockShape{options.block_width.value_or(block.width), options.block_height.value_or(block.height)}.applied_to(
      setup);
  return options.split.applied_to(setup).with(threads_option, options.threads.value_or(0));
}

Simulation resume(const SimOptions& options, const Console& console) {
  SavedState state = read_state(options.scenario);
  const double time = state.checkpoint.run_state.time;
  if (options.duration && *options.duration <= time)
    refuse("{} is at t = {:g} already; -t is the time to stop at, so give a later one", options.scenario, time);
  if (!options.kernel && !options.emulate && !can_run(state.setup)) {
    console.err << fmt::format("rotor: note: it was saved with {:?}, which cannot run here, so it goes on with {}\n",
                               std::exchange(state.setup.kernel, "auto"), find_kernel("auto").name);
  }
  Simulation simulation(state.checkpoint, with_flags(state.setup, options));
  check_grid_size(options.n.value_or(simulation.tissue().n()));
  simulation.set_grid_size(static_cast<int>(options.n.value_or(simulation.tissue().n())));
  return simulation;
}

// Everything is checked before anything is computed or printed.
Simulation prepare(const SimOptions& options, const Console& console) {
  if (options.duration && !(*options.duration > 0 && *options.duration <= 1e9))
    refuse("the time to simulate must be above 0 and at most 1e9, not {}", *options.duration);
  Simulation simulation =
      lower_case_extension(options.scenario) == state_extension
          ? resume(options, console)
          : Simulation(load_scenario(options.scenario, options.n), with_flags({.precision = Precision::f64}, options));
  if (options.duration) simulation.set_duration(*options.duration);

  const double end = simulation.scenario().duration, span = end - simulation.time();
  if (const double plot = options.plot_interval; !(plot >= 0) || (plot > 0 && span / plot > max_plots))
    refuse("-p must be 0, or an interval that gives at most {} pictures, not {}", max_plots, plot);
  if (const double steps = span / simulation.run_state().scheme().dt; steps > max_steps)
    refuse("t = {} would take {:.1e} steps on this grid; the limit is {:.0e}", end, steps, max_steps);
  if (options.traces && span / trace_interval > max_trace_rows)
    refuse("--traces takes at most {:.0e} time units, not {:g}", max_trace_rows * trace_interval, span);
  for (const auto& file : {options.png, options.save, options.traces}) {
    if (file) check_writable(*file);
  }
  if (options.px || options.py || options.nocomm)
    console.err << "rotor: note: -x, -y and -k are for cardiacsim's MPI build and do nothing here; --bx and --by set "
                   "the block\n";
  if (span <= 0) console.err << "rotor: note: the saved run is at its end; give a later -t to go on\n";
  return simulation;
}

std::string png_of(Simulation& simulation) {
  return render::encode_png(tissue_image(simulation), image_notes(simulation.run_state(), simulation.setup()));
}

// Something that is written at each multiple of an interval.
struct PeriodicOutput {
  double interval;
  std::function<void(long long number)> write;
  long long written = 0;

  double next() const { return static_cast<double>(written + 1) * interval; }
};

// Returns the seconds spent stepping, which leave out the outputs.
double run_to_end(Simulation& simulation, std::vector<PeriodicOutput> outputs, const Console& console) {
  const double start = simulation.time(), end = simulation.scenario().duration;
  for (PeriodicOutput& output : outputs)
    output.written = static_cast<long long>(std::min(start / output.interval, 1e18));
  TerminalProgress progress(console);
  double seconds = 0;
  for (long long batch = simulation.layout().steps_per_pass; simulation.time() < end;) {
    double until = end;
    for (const PeriodicOutput& output : outputs) until = std::min(until, output.next());
    bool whole_batch = false;
    const double batch_seconds =
        simulation.tissue().backend().seconds_of([&] { whole_batch = simulation.advance(batch, until) == batch; });
    seconds += batch_seconds;
    if (whole_batch && batch_seconds < 0.1) batch *= 2;
    for (PeriodicOutput& output : outputs) {
      while (simulation.time() >= output.next()) output.write(++output.written);
    }
    progress.show((simulation.time() - start) / (end - start), fmt::format("t = {:.1f} of {}", simulation.time(), end));
  }
  return seconds;
}

// Returns the seconds spent stepping.
double run_and_write_files(Simulation& simulation, const SimOptions& options, const Console& console) {
  std::vector<PeriodicOutput> outputs;
  if (options.plot_interval > 0) {
    const std::filesystem::path folder = create_new_folder("rotor-plots");
    console.err << "rotor: pictures go to " << folder.string() << "/\n";
    outputs.push_back({options.plot_interval, [&, folder](long long number) {
                         write_new_file(folder / fmt::format("{:05}.png", number), png_of(simulation));
                       }});
  }
  std::optional<DraftFile> traces;
  if (options.traces) {
    traces.emplace(*options.traces).append(traces_csv({}));
    outputs.push_back({trace_interval, [&](long long /*number*/) {
                         Sample sample =
                             sample_of(simulation.time(), simulation.signals(), simulation.scenario().probes.size());
                         sample.tips = simulation.tip_scan().tip_count;
                         traces->append(csv_row(sample));
                       }});
  }
  const double seconds = run_to_end(simulation, std::move(outputs), console);
  if (!simulation.tip_scan().finite) throw std::runtime_error("the field is no longer finite");
  if (options.save) replace_file(*options.save, encode_state(state_of(simulation)));
  if (traces) traces->publish();
  if (options.png) replace_file(*options.png, png_of(simulation));
  return seconds;
}

void run_sim(const SimOptions& options, const Console& console) {
  Simulation simulation = prepare(options, console);
  const int n = simulation.tissue().n();
  const double dt = simulation.run_state().scheme().dt;
  if (!options.json) {
    console.out
        << fmt::format(
               "Grid Size       : {}\nDuration of Sim : {:g}\nTime step dt    : {:g}\nProcess geometry: 1 x 1\n\n", n,
               simulation.scenario().duration, dt)
        << std::flush;
  }
  const long long steps_before = simulation.run_state().steps;
  const double seconds = run_and_write_files(simulation, options, console);

  const Norms norms = simulation.norms();
  const long long steps = simulation.run_state().steps - steps_before;
  const double rate = steps > 0 ? static_cast<double>(steps) * n * n / seconds : 0;
  const Precision precision = simulation.setup().precision;
  const KernelInfo& kernel = simulation.kernel();
  if (options.json) {
    console.out << nlohmann::ordered_json{{"iterations", steps},
                                          {"max", norms.max},
                                          {"l2norm", norms.l2},
                                          {"tips", simulation.tip_scan().tip_count},
                                          {"seconds", seconds},
                                          {"cells_per_second", kernel.is_emulated() ? nlohmann::ordered_json()
                                                                                    : nlohmann::ordered_json(rate)},
                                          {"kernel", kernel.version()},
                                          {"emulated", kernel.is_emulated()},
                                          {"precision", name_of(precision)},
                                          {"n", n},
                                          {"dt", dt},
                                          {"time", simulation.time()}}
                << '\n';
    return;
  }
  const auto speed = [&](double figure) { return kernel.is_emulated() ? "emulated" : fmt::format("{:g}", figure); };
  console.out << fmt::format(
      "Number of Iterations        : {}\nElapsed Time (sec)          : {:g}\nSustained Gflops Rate       : {}\n"
      "Sustained Bandwidth (GB/sec): {}\n\nMax: {:g} L2norm: {:g}\n",
      steps, seconds, speed(gigaflops(rate)), speed(gigabytes_per_second(rate, precision)), norms.max, norms.l2);
}

}  // namespace

void add_sim_command(CLI::App& rotor, const Console& console) {
  const auto options = std::make_shared<SimOptions>();
  CLI::App& sim = *rotor.add_subcommand("sim", "Run the heart model with no window, as cardiacsim does");
  add_sim_options(sim, *options);
  sim.callback([options, &console] { run_sim(*options, console); });
}

}  // namespace rotor::app
