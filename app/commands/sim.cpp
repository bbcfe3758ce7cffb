#include <nlohmann/json.hpp>

#include "app/commands/commands.hpp"
#include "app/commands/flow_options.hpp"
#include "app/commands/terminal_progress.hpp"
#include "app/tissue_image.hpp"
#include "sim/cardiac/files/scenario_file.hpp"
#include "sim/cardiac/kernels/block_shape.hpp"
#include "sim/cardiac/kernels/cpu_options.hpp"
#include "sim/cardiac/measure/benchmark.hpp"
#include "sim/flow/heart/strips_kernel.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

namespace rotor::app {
namespace {
using namespace cardiac;

constexpr double max_steps = 1e11;
constexpr double max_plots = 1e5;

struct SimOptions {
  std::string scenario = "classic";
  std::optional<long long> n;
  std::optional<double> duration;
  double plot_interval = 0;
  std::optional<int> threads;
  std::optional<int> px, py;
  bool nocomm = false;
  std::string kernel = "auto";
  std::string precision = "f64";
  std::string block = name_of(BlockShape{});
  flow::Split split;
  std::optional<std::string> png;
  bool json = false;
};

Scenario scenario_of(const SimOptions& options) {
  Scenario scenario = load_scenario(options.scenario, options.n);
  const double duration = scenario.duration = options.duration.value_or(scenario.duration);
  if (!(duration > 0 && duration <= 1e9))
    refuse("the time to simulate must be above 0 and at most 1e9, not {}", duration);
  if (const double plot = options.plot_interval; !(plot >= 0) || (plot > 0 && duration / plot > max_plots)) {
    refuse("-p must be 0, or an interval that gives at most {} pictures, not {}", max_plots, plot);
  }
  return scenario;
}

Setup setup_of(const SimOptions& options) {
  if (options.threads && *options.threads < 1) refuse("-o must be at least 1, not {}", *options.threads);
  if (options.split != flow::Split{} && options.kernel != flow::strips_kernel_name) {
    refuse("--strips, --places, --cpu-share and --apart need --kernel {}", flow::strips_kernel_name);
  }
  const Setup setup = BlockShape::parse(options.block).applied_to({options.kernel, parse_precision(options.precision)});
  return options.split.applied_to(setup).with(threads_option, options.threads.value_or(0));
}

std::string png_of(Simulation& simulation) {
  return render::encode_png(tissue_image(simulation), image_notes(simulation.run_state(), simulation.setup()));
}

// Returns the seconds spent stepping, which leave out pictures.
double run_to_end(Simulation& simulation, double plot_interval, const Console& console) {
  const double duration = simulation.scenario().duration;
  std::filesystem::path folder;
  if (plot_interval > 0) {
    folder = create_new_folder("rotor-plots");
    console.err << "rotor: pictures go to " << folder.string() << "/\n";
  }
  TerminalProgress progress(console);
  double seconds = 0;
  int plots = 0;
  for (long long batch = simulation.layout().steps_per_pass; simulation.time() < duration;) {
    const double next_plot = plot_interval > 0 ? (plots + 1) * plot_interval : HUGE_VAL;
    bool whole_batch = false;
    const double batch_seconds = simulation.tissue().backend().seconds_of(
        [&] { whole_batch = simulation.advance(batch, std::min(duration, next_plot)) == batch; });
    seconds += batch_seconds;
    if (whole_batch && batch_seconds < 0.1) batch *= 2;
    while (plot_interval > 0 && simulation.time() >= (plots + 1) * plot_interval) {
      write_new_file(folder / fmt::format("{:05}.png", ++plots), png_of(simulation));
    }
    progress.show(simulation.time() / duration, fmt::format("t = {:.1f} of {}", simulation.time(), duration));
  }
  return seconds;
}

void run_sim(const SimOptions& options, const Console& console) {
  Simulation simulation(scenario_of(options), setup_of(options));
  const Scenario& scenario = simulation.scenario();
  const double dt = simulation.run_state().scheme().dt;
  if (scenario.duration / dt > max_steps) {
    refuse("t = {} would take {:.1e} steps on this grid; the limit is {:.0e}", scenario.duration,
           scenario.duration / dt, max_steps);
  }
  if (options.png) check_writable(*options.png);
  if (options.px || options.py || options.nocomm) {
    console.err << "rotor: note: -x, -y and -k are for cardiacsim's MPI build and do nothing here\n";
  }
  if (!options.json) {
    console.out
        << fmt::format(
               "Grid Size       : {}\nDuration of Sim : {:g}\nTime step dt    : {:g}\nProcess geometry: 1 x 1\n\n",
               scenario.n, scenario.duration, dt)
        << std::flush;
  }

  const double seconds = run_to_end(simulation, options.plot_interval, console);
  const TipScan tip_scan = simulation.tip_scan();
  if (!tip_scan.finite) throw std::runtime_error("the field is no longer finite");
  if (options.png) replace_file(*options.png, png_of(simulation));

  const Norms norms = simulation.norms();
  const long long steps = simulation.run_state().steps;
  const double rate = static_cast<double>(steps) * scenario.n * scenario.n / seconds;
  const Precision precision = simulation.setup().precision;
  if (options.json) {
    console.out << nlohmann::ordered_json{{"iterations", steps},
                                          {"max", norms.max},
                                          {"l2norm", norms.l2},
                                          {"tips", tip_scan.tip_count},
                                          {"seconds", seconds},
                                          {"cells_per_second", rate},
                                          {"kernel", simulation.setup().kernel},
                                          {"precision", name_of(precision)},
                                          {"n", scenario.n},
                                          {"dt", dt},
                                          {"time", simulation.time()}}
                << '\n';
    return;
  }
  console.out << fmt::format(
      "Number of Iterations        : {}\nElapsed Time (sec)          : {:g}\nSustained Gflops Rate       : {:g}\n"
      "Sustained Bandwidth (GB/sec): {:g}\n\nMax: {:g} L2norm: {:g}\n",
      steps, seconds, gigaflops(rate), gigabytes_per_second(rate, precision), norms.max, norms.l2);
}

}  // namespace

void add_sim_command(CLI::App& rotor, const Console& console) {
  const auto options = std::make_shared<SimOptions>();
  CLI::App& sim = *rotor.add_subcommand("sim", "Run the heart model with no window, as cardiacsim does");
  sim.add_option("-n,--n", options->n, "Cells a side [200]");
  sim.add_option("-t,--tfinal", options->duration, "Time to simulate [1000]");
  sim.add_option("-p,--plot", options->plot_interval, "Write a numbered PNG every so many time units");
  sim.add_option("-o,--numthreads", options->threads, "Threads for the cpu kernel [all]");
  sim.add_option("-x,--px", options->px, "Accepted and ignored");
  sim.add_option("-y,--py", options->py, "Accepted and ignored");
  sim.add_flag("-k,--nocomm", options->nocomm, "Accepted and ignored");
  sim.add_option("--scenario", options->scenario, "A built-in name or a file; flags override it")
      ->capture_default_str();
  sim.add_option("--kernel", options->kernel, "serial, cpu, v1 to v5, evolved, strips, or auto")->capture_default_str();
  sim.add_option("--precision", options->precision, "f32 or f64")->capture_default_str();
  sim.add_option("--block", options->block, "Block shape WxH for v1 to v4")->capture_default_str();
  add_split_options(sim, options->split);
  sim.add_option("--png", options->png, "Write the final field to this file");
  sim.add_flag("--json", options->json, "Print one JSON object");
  sim.callback([options, &console] { run_sim(*options, console); });
}

}  // namespace rotor::app
