#include "app/commands/model_bench.hpp"
#include "sim/cardiac/model/cell_model.hpp"
#include "sim/cardiac/simulation/start.hpp"
#include "sim/cardiac/simulation/voxel_map.hpp"
#include "sim/cell/built_in.hpp"
#include "sim/cell/gpu/generator.hpp"
#include "support/decimal.hpp"
#include "support/sampler.hpp"
#include "support/units.hpp"

namespace rotor::app {
namespace {
using namespace cardiac;

struct VolumeBenchOptions : ModelBenchOptions {
  std::vector<std::string> models{"fenton-karma-1", "bueno-orovio", "ten-tusscher"};
  int n = 256;
  bool ventricle = false;
};

// A scroll wave among fibres that turn through the wall, on the model's usual cells.
Scenario bench_scenario(const std::string& model, const VolumeBenchOptions& options) {
  Scenario scenario = spiral_scenario(cell::find_built_in_model(model) != nullptr ? built_in_cell_model(model)
                                                                                  : read_cell_model(model));
  give_shape(scenario, options.ventricle ? Anatomy::ventricle() : Anatomy::slab({1, 1, 1}), 1);
  scenario.length = options.n * scenario.model.value().cell->settings.dx / 2;
  scenario.n = options.n;
  scenario.fibres = Anatomy::ventricle_fibres;
  return scenario;
}

std::optional<cell::VolumeShape> parse_volume_shape(const std::string& text) {
  if (text.empty()) return {};
  const std::vector<std::string> parts = CLI::detail::split(text, 'x');
  if (parts.size() != 3) refuse("--shape takes CELLSxTHREADSxBLOCKS, as in 4x128x4, not '{}'", text);
  const cell::VolumeShape shape{parse_int(parts[0]), parse_int(parts[1]), parse_int(parts[2])};
  if (shape.cells != 1 && shape.cells != 2 && shape.cells != 4)
    refuse("a thread has 1, 2 or 4 cells, not {}", shape.cells);
  cell::check_shape({.threads = shape.threads, .blocks = shape.blocks}, sizeof(float));
  return shape;
}

template <class Real>
Timing time_a_step(cell::Stepper& stepper, const Scenario& scenario, Tissue& tissue) {
  const Dynamics& dynamics = scenario.model.value();
  const double squared = scenario.dx() * scenario.dx();
  const double dt = std::min(scenario.longest_dt, squared / (6 * dynamics.diffusion));
  VoxelMap voxels;
  cell::Volume<Real> volume = voxels.volume_of<Real>(tissue, scenario, 0);
  const TimedWork work = [&](int steps) {
    return tissue.backend().seconds_of(
        [&] { stepper.advance(volume, {dynamics.constants, dt, dynamics.diffusion * dt / squared}, steps); });
  };
  work(2);  // which compiles the kernel
  const int steps = warm_up(work, 0.05, 2);
  return sample([&] { return work(steps) / steps; }, {.count = 7});
}

void run_volume_bench(const VolumeBenchOptions& options, const Console& console) {
  check_grid_size(options.n);
  const Precision precision = parse_precision(options.precision);
  for (const std::string& shape : options.shapes) parse_volume_shape(shape);
  const bool on_gpu = options.on_gpu();
  const Backend& backend = on_gpu ? gpu_backend() : host_backend();
  std::vector<Scenario> scenarios;
  for (const std::string& model : options.models) {
    const Scenario& scenario = scenarios.emplace_back(bench_scenario(model, options));
    Tissue::check_fits(options.n, precision, backend, scenario.fields().size(), scenario.anatomy);
  }

  if (!options.json) {
    console.out << fmt::format("{}, {}\n{:<24} {:>10} {:>10} {:>7}\n", backend.hardware(), options.precision, "model",
                               "cells", "updates/s", "spread");
  }
  nlohmann::ordered_json rows = nlohmann::ordered_json::array();
  for (const Scenario& scenario : scenarios) {
    const cell::ModelPtr& model = scenario.model.value().cell->equations;
    Tissue tissue(options.n, precision, backend, scenario.fields(), scenario.anatomy);
    tissue.prepare_to_step();
    lay_out_wave(scenario, tissue);
    for (const std::string& shape : options.shapes_to_time()) {
      const auto stepper =
          on_gpu ? make_gpu_stepper(model, {}, parse_volume_shape(shape)) : make_cpu_stepper(model, options.threads);
      const Timing timing = precision == Precision::f32 ? time_a_step<float>(*stepper, scenario, tissue)
                                                        : time_a_step<double>(*stepper, scenario, tissue);
      const double rate = static_cast<double>(tissue.cells()) / timing.median;
      rows.push_back({{"model", model->name},
                      {"n", options.n},
                      {"cells", tissue.cells()},
                      {"cells_per_second", rate},
                      {"spread", timing.spread}});
      if (!shape.empty()) rows.back()["shape"] = shape;
      if (options.json) continue;
      console.out << fmt::format("{:<24} {:>10} {:>10} {:>6.0f}% {}\n", model->name, tissue.cells(), format_count(rate),
                                 100 * timing.spread, shape)
                  << std::flush;
    }
  }
  if (options.json) console.out << options.json_report(backend, rows);
}

}  // namespace

void add_volume_bench_command(CLI::App& bench, const Console& console) {
  const auto options = std::make_shared<VolumeBenchOptions>();
  CLI::App& command = *bench.add_subcommand("volume", "Time a cube of tissue with fibres, on the GPU if there is one");
  command.add_option("models", options->models, "Names or .mmt files")->capture_default_str();
  command.add_option("-n,--n", options->n, "Cells along a side")->capture_default_str();
  command.add_flag("--ventricle", options->ventricle, "Time a ventricle of that width instead");
  add_model_bench_options(command, *options, "CELLSxTHREADSxBLOCKS");
  command.callback([options, &console] { run_volume_bench(*options, console); });
}

}  // namespace rotor::app
