#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <numeric>

#include "app/commands/sim_run.hpp"
#include "app/commands/terminal_progress.hpp"
#include "app/figure.hpp"
#include "app/tissue_image.hpp"
#include "sim/cardiac/files/state_file.hpp"
#include "sim/cardiac/files/vtk_writer.hpp"
#include "sim/cardiac/live/traces.hpp"
#include "sim/cardiac/measure/benchmark.hpp"
#include "sim/cardiac/model/cell_model.hpp"
#include "support/files.hpp"

namespace rotor::app {
namespace {
using namespace cardiac;

class OneProcess final : public SimRun {
 public:
  explicit OneProcess(Simulation simulation) : simulation_(std::move(simulation)) {}

  const RunState& run_state() const override { return simulation_.run_state(); }
  const Setup& setup() const override { return simulation_.setup(); }
  long long cells() const override { return simulation_.tissue().cells(); }
  int steps_per_pass() const override { return simulation_.layout().steps_per_pass; }

  Batch advance(long long most_steps, double until) override {
    Batch batch{};
    batch.seconds =
        simulation_.tissue().backend().seconds_of([&] { batch.steps = simulation_.advance(most_steps, until); });
    return batch;
  }
  Norms norms() override { return simulation_.norms(); }
  TipScan tip_scan() override { return simulation_.tip_scan(); }
  void with_whole(const std::function<void(Simulation&)>& use) override { use(simulation_); }

 private:
  Simulation simulation_;
};

std::string png_of(Simulation& simulation, const Setup& setup) {
  return render::encode_png(tissue_image(simulation), image_notes(simulation.run_state(), setup));
}

// Something that is written at each multiple of an interval, or once at that time.
struct PeriodicOutput {
  double interval;
  std::function<void(Simulation& whole, long long number)> write;
  bool repeats = true;
  long long written = 0;

  double next() const { return repeats || written == 0 ? static_cast<double>(written + 1) * interval : HUGE_VAL; }
};

// Returns the seconds spent stepping, which leave out the outputs.
double run_to_end(SimRun& run, std::vector<PeriodicOutput> outputs, const Console& console) {
  const RunState& state = run.run_state();
  const double start = state.time, end = state.scenario->duration;
  for (PeriodicOutput& output : outputs)
    output.written = static_cast<long long>(std::min(start / output.interval, 1e18));
  TerminalProgress progress(console);
  if (const std::optional<Dynamics>& model = state.scenario->model)
    compile_ahead(*model, run.setup(), state.scenario->is_stepped_as_voxels());
  double seconds = 0;
  for (long long steps = run.steps_per_pass(); state.time < end;) {
    double until = end;
    for (const PeriodicOutput& output : outputs) until = std::min(until, output.next());
    const SimRun::Batch batch = run.advance(steps, until);
    seconds += batch.seconds;
    if (batch.steps == steps && batch.seconds < 0.1) steps *= 2;
    for (PeriodicOutput& output : outputs) {
      while (state.time >= output.next()) {
        ++output.written;
        run.with_whole([&](Simulation& whole) { output.write(whole, output.written); });
      }
    }
    progress.show((state.time - start) / (end - start), fmt::format("t = {:.1f} of {}", state.time, end));
  }
  return seconds;
}

struct Outcome {
  double stepping_seconds = 0;
  nlohmann::ordered_json activation = nlohmann::ordered_json::object();  // by the scenario's names; null for never
};

nlohmann::ordered_json activation_of_points(const Simulation& simulation, const ActivationMap& map) {
  std::vector<Point> points;
  for (const auto& [name, point] : simulation.scenario().activation.points) points.push_back(point);
  const std::vector<std::optional<double>> times = map.at(simulation.tissue(), points);
  nlohmann::ordered_json json = nlohmann::ordered_json::object();
  for (auto time = times.begin(); const auto& [name, point] : simulation.scenario().activation.points) {
    json[name] = *time ? nlohmann::ordered_json(**time) : nullptr;
    ++time;
  }
  return json;
}

Outcome run_and_write_files(SimRun& run, const SimOptions& options, const Console& console) {
  const Scenario& scenario = *run.run_state().scenario;
  const bool is_volume = scenario.anatomy.has_value();
  std::vector<PeriodicOutput> outputs;
  const auto write_now = [&](const auto& write) { run.with_whole([&](Simulation& whole) { write(whole, 0); }); };
  std::optional<ActivationMap> activation;
  if (const bool has_points = !scenario.activation.points.empty(); has_points || options.field == activation_field) {
    activation.emplace(has_points ? scenario.activation.level : scenario.fields().potential_span.at(0.5),
                       ActivationMap::Keeps::first);
    const auto observe = [&](Simulation& whole, long long /*number*/) {
      activation->observe(whole.tissue(), whole.time());
    };
    write_now(observe);
    outputs.push_back({trace_interval(scenario) / 10, observe});
  }
  if (options.plot_interval > 0) {
    const std::filesystem::path folder = run.reports() ? create_new_folder("rotor-plots") : "";
    console.err << "rotor: pictures go to " << folder.string() << "/\n";
    outputs.push_back({options.plot_interval, [&, folder](Simulation& whole, long long number) {
                         write_new_file(folder / fmt::format("{:05}.png", number), png_of(whole, run.setup()));
                       }});
  }
  std::optional<DraftFile> traces;
  if (options.traces) {
    if (run.reports()) traces.emplace(*options.traces).append(traces_csv({}, is_volume));
    outputs.push_back({trace_interval(scenario), [&](Simulation& whole, long long /*number*/) {
                         Sample sample = sample_of(whole.time(), whole.signals(), scenario.probes.size());
                         const TipScan scan = whole.tip_scan();
                         sample.tips = scan.tip_count;
                         sample.filament_length = scan.filament_length * scenario.length;
                         traces->append(csv_row(sample, is_volume));
                       }});
  }
  render::PictureStrip strip;
  for (const double time : options.times) {
    const auto add = [&, time](Simulation& whole, long long /*number*/) {
      strip.add(tissue_image(whole), time_label(time, scenario));
    };
    time <= run.run_state().time ? write_now(add) : outputs.push_back({time, add, false});
  }
  Outcome outcome{run_to_end(run, std::move(outputs), console)};
  if (!run.tip_scan().finite && run.reports())
    throw std::runtime_error(scenario.model ? "the field is no longer finite; try a shorter --dt"
                                            : "the field is no longer finite");
  if (traces) traces->publish();
  if (!options.save && !options.png && !options.figure && !options.vtk && !activation) return outcome;
  run.with_whole([&](Simulation& whole) {
    if (options.save) replace_file(*options.save, encode_state({state_of(whole).checkpoint, run.setup()}));
    if (options.png) replace_file(*options.png, png_of(whole, run.setup()));
    if (options.figure) {
      replace_file(*options.figure, render::encode_png(strip.compose(potential_bar(scenario)),
                                                       image_notes(whole.run_state(), run.setup())));
    }
    if (options.vtk) {
      replace_file(*options.vtk, options.field == activation_field ? activation_as_vtk(whole, activation.value())
                                                                   : variable_as_vtk(whole, options.field));
    }
    if (activation) outcome.activation = activation_of_points(whole, *activation);
  });
  return outcome;
}

double mean_of(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

std::string describe_activation(const Outcome& outcome, const Scenario& scenario) {
  std::string lines;
  for (const auto& [name, time] : outcome.activation.items()) {
    lines += fmt::format(
        "Activation of {:<14}: {}\n", name,
        time.is_null() ? "never" : fmt::format("{:.2f} {}", time.get<double>(), scenario.scales().time_unit));
  }
  return lines;
}

}  // namespace

void run_and_report(SimRun& run, const SimOptions& options, const Console& console) {
  const int n = run.run_state().scenario->n;
  const double dt = run.run_state().dt();
  const Scenario& scenario = *run.run_state().scenario;
  const Extent extent = scenario.extent();
  const long long cells = run.cells();
  if (!options.json) {
    const SimRun::Sharing geometry = run.sharing().value_or(SimRun::Sharing{1, 1});
    const std::string size = scenario.anatomy
                                 ? fmt::format("{} x {} x {}, with {} cells of {:.4g} {}", n, extent.y, extent.z, cells,
                                               scenario.dx(), scenario.scales().length_unit)
                                 : std::to_string(n);
    console.out
        << fmt::format(
               "Grid Size       : {}\nDuration of Sim : {:g}\nTime step dt    : {:g}\nProcess geometry: {} x {}\n\n",
               size, scenario.duration, dt, geometry.px, geometry.py)
        << std::flush;
  }
  const long long steps_before = run.run_state().steps;
  const Outcome outcome = run_and_write_files(run, options, console);
  const double seconds = outcome.stepping_seconds;
  const TipScan scan = run.tip_scan();

  const Norms norms = run.norms();
  const long long steps = run.run_state().steps - steps_before;
  const double rate = steps > 0 ? static_cast<double>(steps) * static_cast<double>(cells) / seconds : 0;
  const Precision precision = run.setup().precision;
  const KernelInfo& kernel = kernel_for(scenario, run.setup());
  const std::optional<SimRun::Sharing> sharing = run.sharing();
  if (options.json) {
    nlohmann::ordered_json json{
        {"iterations", steps},
        {"max", norms.max},
        {"l2norm", norms.l2},
        {"tips", scan.tip_count},
        {"seconds", seconds},
        {"cells_per_second", kernel.is_emulated() ? nlohmann::ordered_json() : nlohmann::ordered_json(rate)},
        {"kernel", kernel.version()},
        {"emulated", kernel.is_emulated()},
        {"precision", name_of(precision)},
        {"n", n},
        {"dt", dt},
        {"dx", scenario.dx()},
        {"model", scenario.model_title()},
        {"time", run.run_state().time}};
    if (scenario.anatomy) {
      json.update({{"grid", {extent.x, extent.y, extent.z}},
                   {"cells", cells},
                   {"filaments", scan.tip_count},
                   {"filament_length", scan.filament_length * scenario.length}});
    }
    if (sharing) {
      json.update({{"px", sharing->px},
                   {"py", sharing->py},
                   {"nocomm", options.nocomm},
                   {"communication_seconds", mean_of(sharing->communication_seconds)},
                   {"communication_seconds_by_rank", sharing->communication_seconds}});
    }
    if (!outcome.activation.empty()) json["activation"] = outcome.activation;
    console.out << json << '\n';
    return;
  }
  if (scenario.model) {
    const std::string cores = scenario.anatomy
                                  ? fmt::format("Filaments                   : {}, {:.4g} {} in all", scan.tip_count,
                                                scan.filament_length * scenario.length, scenario.scales().length_unit)
                                  : fmt::format("Spiral tips                 : {}", scan.tip_count);
    console.out << fmt::format(
        "Number of Iterations        : {}\nElapsed Time (sec)          : {:g}\nCell updates a second       : {:g}\n"
        "{}\n{}\nMax: {:g} L2norm: {:g}\n",
        steps, seconds, rate, cores, describe_activation(outcome, scenario), norms.max, norms.l2);
    return;
  }
  const std::string communication =
      sharing ? fmt::format("Communication Time (sec)    : {:g}\n", mean_of(sharing->communication_seconds)) : "";
  const auto speed = [&](double figure) { return kernel.is_emulated() ? "emulated" : fmt::format("{:g}", figure); };
  console.out << fmt::format(
      "Number of Iterations        : {}\nElapsed Time (sec)          : {:g}\nSustained Gflops Rate       : {}\n"
      "Sustained Bandwidth (GB/sec): {}\n{}\nMax: {:g} L2norm: {:g}\n",
      steps, seconds, speed(gigaflops(rate)), speed(gigabytes_per_second(rate, precision)), communication, norms.max,
      norms.l2);
}

void add_sim_command(CLI::App& rotor, const Console& console) {
  const auto options = std::make_shared<SimOptions>();
  CLI::App& sim = *rotor.add_subcommand("sim", "Run the heart model with no window, as cardiacsim does");
  add_sim_options(sim, *options);
  sim.callback([options, &console] {
    if (run_on_ranks(*options, console)) return;
    OneProcess run(prepare_simulation(*options, console));
    run_and_report(run, *options, console);
  });
}

}  // namespace rotor::app
