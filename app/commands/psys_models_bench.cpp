#include "app/commands/psys_options.hpp"
#include "app/commands/terminal_progress.hpp"
#include "sim/gpu/device.hpp"
#include "sim/membrane/population/ensemble.hpp"
#include "sim/membrane/spiking/simulation.hpp"
#include "support/embedded.hpp"
#include "support/host.hpp"
#include "support/sampler.hpp"
#include "support/units.hpp"

namespace rotor::app {
namespace {

using namespace membrane;

struct Sizes {
  std::vector<std::uint32_t> sorters{128, 1024};
  std::vector<std::uint32_t> neurons{1'000'000};
  std::int64_t steps = 500;
  std::vector<std::int64_t> runs;
};

SharedProblem example(const std::string& path, const ModelSettings& settings = {}) {
  return plingua_problem(path, embedded(path), {}, settings);
}

class Table {
 public:
  explicit Table(const Console& console) : console_(console) {
    const gpu::Device& device = gpu::device();
    console.out << fmt::format("CPU: {}, one thread\nGPU: {}\n\n", processor_name(),
                               device.available() ? device.name : device.unavailable_reason)
                << fmt::format(line, "case", "CPU", "memory", "GPU", "memory", "speed-up", "results");
    if (device.available()) gpu::free_memory();  // starting CUDA is no part of a run
  }

  // `work` returns its result and the memory that it took. A time is the median of up to five that begin within 2 s.
  template <class Work>
  void add(const std::string& title, const Work& work) {
    const auto measure = [&](Processor processor) {
      TerminalProgress progress(console_);
      const auto show = [&](double done) { progress.show(done, title); };
      decltype(work(processor, show)) outcome;
      const auto timed = [&] {
        const Stopwatch clock;
        outcome = work(processor, show);
        return clock.seconds();
      };
      const double seconds = sample(timed, {.count = 5, .seconds = 2}).median;
      return std::tuple(seconds, outcome.first, outcome.second);
    };
    const auto [cpu_seconds, expected, cpu_bytes] = measure(Processor::Cpu);
    std::string gpu_time, gpu_memory, speedup, verdict;
    if (gpu::device().available()) {
      const auto [seconds, result, bytes] = measure(Processor::Gpu);
      gpu_time = format_seconds(seconds);
      gpu_memory = format_bytes(bytes);
      speedup = format_number(cpu_seconds / seconds) + "×";
      verdict = result == expected ? "equal" : "DIFFERENT";
    }
    console_.out << fmt::format(line, title, format_seconds(cpu_seconds), format_bytes(cpu_bytes), gpu_time, gpu_memory,
                                speedup, verdict)
                 << std::flush;
  }

 private:
  static constexpr std::string_view line = "{:<36} {:>9} {:>9} {:>9} {:>9} {:>8}  {}\n";

  const Console& console_;
};

auto simulate(const std::shared_ptr<const spiking::System>& system, Processor processor, std::int64_t steps,
              const std::function<void(double)>& show) {
  spiking::Simulation simulation(system, processor, 1);
  while (simulation.steps() < steps && simulation.step())
    show(static_cast<double>(simulation.steps()) / static_cast<double>(steps));
  return std::pair(simulation.neurons(), simulation.bytes());
}

void bench_spiking(const Sizes& sizes, const Console& console) {
  Table table(console);
  for (const std::uint32_t n : sizes.sorters) {
    table.add(fmt::format("sorter of {}, with loading", n), [&](Processor processor, const auto& show) {
      const SharedProblem sorter = example("assets/membrane/spiking/sorter.pli", {{{"n", n}}});
      return simulate(sorter->spiking_system, processor, n + 1, show);
    });
  }
  for (const std::uint32_t neurons : sizes.neurons) {
    const auto network = std::make_shared<const spiking::System>(spiking::random_network(neurons, 1));
    table.add(fmt::format("{} neurons, {} steps", neurons, sizes.steps),
              [&](Processor processor, const auto& show) { return simulate(network, processor, sizes.steps, show); });
  }
}

void bench_populations(std::vector<std::int64_t> counts, const Console& console) {
  // One thread takes about a minute over the larger, which only the GPU's figure needs.
  if (counts.empty())
    counts = gpu::device().available() ? std::vector<std::int64_t>{1000, 100'000} : std::vector{1000L};
  Table table(console);
  for (const std::int64_t runs : counts) {
    table.add(fmt::format("{} meadows, with loading", runs), [&](Processor processor, const auto& show) {
      const auto system = example("assets/membrane/populations/meadow.pli")->population_system;
      const population::Ensemble ensemble =
          run_ensemble(*system, each_object(*system), {.runs = runs, .steps = 60, .processor = processor, .threads = 1},
                       {}, [&](const population::Ensemble& so_far) {
                         show(static_cast<double>(so_far.moments.runs()) / static_cast<double>(runs));
                       });
      return std::pair(ensemble.moments, ensemble.bytes);
    });
  }
}

}  // namespace

void add_model_bench_commands(CLI::App& bench, const Console& console) {
  const auto sizes = std::make_shared<Sizes>();
  CLI::App* spiking = bench.add_subcommand("spiking", "Time the engines of spiking neural P systems");
  spiking->add_option("--sort", sizes->sorters, "Sizes of the sorter")
      ->delimiter(',')
      ->check(CLI::Range(1, 4000))
      ->capture_default_str();
  spiking->add_option("--neurons", sizes->neurons, "Sizes of the random network")
      ->delimiter(',')
      ->check(CLI::Range(1, static_cast<int>(spiking::max_neurons) - 1))
      ->capture_default_str();
  spiking->add_option("--steps", sizes->steps, "Steps of the random network")
      ->check(CLI::Range(1, 1'000'000))
      ->capture_default_str();
  spiking->callback([sizes, &console] { bench_spiking(*sizes, console); });

  CLI::App* populations = bench.add_subcommand("populations", "Time the engines of population dynamics P systems");
  populations->add_option("--runs", sizes->runs, "Runs of the meadow [1000, and 100000 with a GPU]")
      ->delimiter(',')
      ->check(CLI::Range(std::int64_t{1}, population::max_runs));
  populations->callback([sizes, &console] { bench_populations(sizes->runs, console); });
}

}  // namespace rotor::app
