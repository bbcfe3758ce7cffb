#include "app/commands/model_bench.hpp"
#include "sim/cardiac/model/scenario.hpp"
#include "sim/cardiac/tissue/backend.hpp"
#include "sim/cell/built_in.hpp"
#include "sim/cell/gpu/generator.hpp"
#include "sim/cell/spiral_start.hpp"
#include "sim/cell/stepper.hpp"
#include "support/decimal.hpp"
#include "support/host.hpp"
#include "support/sampler.hpp"
#include "support/stopwatch.hpp"
#include "support/units.hpp"

namespace rotor::app {
namespace {

using cardiac::Backend;

struct CellBenchOptions : ModelBenchOptions {
  std::vector<std::string> models{"aliev-panfilov", "fitzhugh-nagumo", "mitchell-schaeffer", "fenton-karma-1",
                                  "bueno-orovio",   "beeler-reuter",   "ten-tusscher"};
  std::vector<int> sizes{2048};
  bool masked = false;
  bool error = false;
};

struct CellCase {
  cell::ModelPtr model;
  cell::TissueSettings settings;
  const Backend& backend;
  cell::Stepper& stepper;
};

// A spiral's start in a back end's memory.
template <class Real>
class BenchSheet {
 public:
  BenchSheet(const CellCase& what, int n, bool masked) : what_(what), constants_(what.model->default_constants()) {
    sheet_.n = n;
    sheet_.pitch = cardiac::round_up(n + 2, 32);  // as a tissue's
    const std::size_t needed = (2 * what.model->states.size() * sizeof(Real) + 1) * cells();
    if (needed > what.backend.free_memory() || needed > available_host_memory())
      refuse("{} on a grid of {} needs {} of memory, which is not free", what.model->name, n, format_bytes(needed));
    for (const std::vector<double>& state : spiral_start(*what.model, what.settings, n, sheet_.pitch)) {
      sheet_.states.push_back(upload(std::vector<Real>(state.begin(), state.end())));
      sheet_.next.push_back(upload(std::vector<Real>(cells())));
    }
    if (masked) sheet_.scar = upload(std::vector(cells(), cardiac::all_sides_open));
  }

  void advance(int steps) {
    const cell::TissueSettings& settings = what_.settings;
    what_.stepper.advance(
        sheet_, {constants_, settings.dt, settings.diffusion * settings.dt / (settings.dx * settings.dx)}, steps);
  }

  std::vector<Real> potential() const {
    std::vector<Real> values(cells());
    what_.backend.copy(values.data(), sheet_.states[*what_.model->potential], cells() * sizeof(Real));
    return values;
  }

 private:
  std::size_t cells() const { return static_cast<std::size_t>(sheet_.pitch) * sheet_.n; }

  template <class T>
  T* upload(const std::vector<T>& values) {
    const cardiac::Memory& memory = memory_.emplace_back(what_.backend, values.size() * sizeof(T));
    what_.backend.copy(memory.as<T>(), values.data(), memory.size());
    return memory.as<T>();
  }

  const CellCase& what_;
  std::vector<double> constants_;
  std::vector<cardiac::Memory> memory_;
  cell::Sheet<Real> sheet_;
};

template <class Real>
nlohmann::ordered_json time_steps(const CellCase& what, int n, bool masked) {
  BenchSheet<Real> sheet(what, n, masked);
  const Stopwatch first_step;
  sheet.advance(1);
  what.backend.wait();
  const double first_step_seconds = first_step.seconds();
  const TimedWork work = [&](int steps) { return what.backend.seconds_of([&] { sheet.advance(steps); }); };
  const int depth = what.stepper.steps_per_pass(n, sizeof(Real)), steps = warm_up(work, 0.05, depth);
  const Timing timing = sample([&] { return work(steps); }, {.count = 7});
  return {{"model", what.model->name}, {"n", n},
          {"steps_per_pass", depth},   {"cells_per_second", static_cast<double>(n) * n * steps / timing.median},
          {"spread", timing.spread},   {"first_step_seconds", first_step_seconds}};
}

// The rms difference of the potential from the CPU's in f64, over one beat, as a share of the beat's height.
template <class Real>
double rounding_error(const CellCase& what, int threads) {
  constexpr int n = 128, looks = 20;
  const std::unique_ptr<cell::Stepper> on_cpu = make_cpu_stepper(what.model, threads);
  const CellCase reference{what.model, what.settings, cardiac::host_backend(), *on_cpu};
  BenchSheet<double> exact(reference, n, false);
  BenchSheet<Real> rounded(what, n, false);
  const cell::TissueSettings& settings = what.settings;
  const int steps = static_cast<int>(settings.apd90.value_or(settings.cycle) / settings.dt / looks) + 1;
  double squares = 0;
  for (int look = 0; look < looks; ++look) {
    exact.advance(steps);
    rounded.advance(steps);
    const std::vector<double> expected = exact.potential();
    const std::vector<Real> found = rounded.potential();
    for (std::size_t i = 0; i < found.size(); ++i) squares += (found[i] - expected[i]) * (found[i] - expected[i]);
  }
  return std::sqrt(squares / (n * n * looks)) / (settings.peak - settings.rest);
}

std::optional<cell::KernelShape> parse_shape(const std::string& text) {
  if (text.empty()) return {};
  const std::vector<std::string> parts = CLI::detail::split(text, 'x');
  if (parts.size() != 4) refuse("--shape takes ROWSxTHREADSxBLOCKSxSTEPS, as in 8x512x1x8, not '{}'", text);
  return cell::KernelShape{parse_int(parts[0]), parse_int(parts[1]), parse_int(parts[2]), parse_int(parts[3])};
}

void print_row(const nlohmann::ordered_json& row, const Console& console) {
  console.out << fmt::format("{:<24} {:>6} {:>5} {:>10} {:>6.0f}% {:>11} {:>8} {}\n", row["model"].get<std::string>(),
                             row["n"].get<int>(), row["steps_per_pass"].get<int>(),
                             format_count(row["cells_per_second"]), 100 * row["spread"].get<double>(),
                             format_seconds(row["first_step_seconds"]),
                             row.contains("error") ? fmt::format("{:.1e}", row["error"].get<double>()) : "",
                             row.value("shape", ""))
              << std::flush;
}

void run_cell_bench(const CellBenchOptions& options, const Console& console) {
  for (const int n : options.sizes) cardiac::check_grid_size(n);
  const cardiac::Precision precision = cardiac::parse_precision(options.precision);
  for (const std::string& shape : options.shapes)
    check_shape(parse_shape(shape).value_or(cell::KernelShape{}), bytes_of(precision));
  std::vector<cell::ModelPtr> models(options.models.size());
  std::ranges::transform(options.models, models.begin(), cell::load_model);
  const bool on_gpu = options.on_gpu();
  const Backend& backend = on_gpu ? cardiac::gpu_backend() : cardiac::host_backend();

  if (!options.json) {
    console.out << fmt::format("{}, {}\n{:<24} {:>6} {:>5} {:>10} {:>7} {:>11} {:>8}\n", backend.hardware(),
                               options.precision, "model", "n", "steps", "updates/s", "spread", "first step",
                               options.error ? "error" : "");
  }
  nlohmann::ordered_json rows = nlohmann::ordered_json::array();
  for (const cell::ModelPtr& model : models) {
    const cell::TissueSettings settings = *choose_settings(*model, model->default_constants());
    for (const std::string& shape : options.shapes_to_time()) {
      const auto stepper =
          on_gpu ? make_gpu_stepper(model, parse_shape(shape)) : make_cpu_stepper(model, options.threads);
      const CellCase what{model, settings, backend, *stepper};
      for (const int n : options.sizes) {
        with_real(precision, [&]<class Real>(Real) {
          rows.push_back(time_steps<Real>(what, n, options.masked));
          if (options.error) rows.back()["error"] = rounding_error<Real>(what, options.threads);
        });
        if (!shape.empty()) rows.back()["shape"] = shape;
        if (!options.json) print_row(rows.back(), console);
      }
    }
  }
  if (options.json) console.out << options.json_report(backend, rows);
}

}  // namespace

void add_cell_bench_command(CLI::App& bench, const Console& console) {
  const auto options = std::make_shared<CellBenchOptions>();
  CLI::App& command = *bench.add_subcommand("cell", "Time tissue of cell models, on the GPU if there is one");
  command.add_option("models", options->models, "Names or .mmt files [one of each built-in kind]");
  command.add_option("-n,--n", options->sizes, "Grid sizes")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->capture_default_str();
  command.add_flag("--scars", options->masked, "Time the code that handles scars");
  command.add_flag("--error", options->error, "Also compare the potential with the CPU's in f64");
  add_model_bench_options(command, *options, "ROWSxTHREADSxBLOCKSxSTEPS");
  command.callback([options, &console] { run_cell_bench(*options, console); });
}

}  // namespace rotor::app
