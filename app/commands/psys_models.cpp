#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "app/commands/psys_options.hpp"
#include "app/commands/terminal_progress.hpp"
#include "sim/gpu/device.hpp"
#include "sim/membrane/limits.hpp"
#include "sim/membrane/population/ensemble.hpp"
#include "sim/membrane/population/study.hpp"
#include "sim/membrane/spiking/simulation.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/units.hpp"

namespace rotor::app {
namespace {

using namespace membrane;
using Json = nlohmann::ordered_json;
using population::Ensemble;

constexpr std::size_t max_listed = 100;

void warn(const Console& console, std::string_view message) { console.err << "rotor: warning: " << message << '\n'; }

void print_line(const Console& console, std::string_view name, std::string_view value) {
  console.out << fmt::format("{:<12} {}\n", name, value);
}

// For names that are distinct: looking each one up first would take quadratic time.
void append(Json& object, const std::string& name, Json value) {
  object.get_ref<Json::object_t&>().emplace_back(name, std::move(value));
}

Processor processor_for(const PsysOptions& options, Processor best) {
  const Processor chosen = options.device.empty() ? best : options.device == "gpu" ? Processor::Gpu : Processor::Cpu;
  if (chosen == Processor::Cpu) return chosen;
  gpu::require_device("--device gpu");
  gpu::free_memory();  // starting CUDA is no part of the run
  return chosen;
}

// A system that may never halt is stopped sooner when it is run many times.
std::int64_t open_ended_steps(std::int64_t runs) {
  return std::max<std::int64_t>(limits::open_ended_steps / runs, 1000);
}

Json spikes_of(const spiking::System& system, const spiking::Simulation& simulation) {
  Json spikes = Json::object();
  const std::vector<spiking::NeuronState> neurons = simulation.neurons();
  for (std::size_t node = 0; node < system.nodes(); ++node) {
    if (system.roles[node] == spiking::Role::Neuron) append(spikes, system.names[node], neurons[node].spikes);
  }
  return spikes;
}

std::string as_text(const Json& spikes) {
  std::vector<std::string> parts;
  for (const auto& [name, count] : spikes.get_ref<const Json::object_t&>()) {
    if (parts.size() == max_listed) return fmt::format("{}, ...", fmt::join(parts, ", "));
    parts.push_back(fmt::format("{}: {}", name, count.get<Count>()));
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

Json outputs_of(const spiking::System& system, const spiking::Simulation& simulation, const Console& console) {
  Json outputs = Json::array();
  bool too_many = false;
  for (std::size_t i = 0; i < system.outputs.size(); ++i) {
    const spiking::Train& train = simulation.trains()[i];
    Json arrivals = Json::array();
    for (const auto& [step, spikes] : train.arrivals) {
      arrivals.push_back({step, spikes});
      too_many |= spikes > 9;
    }
    outputs.push_back({{"name", system.names[system.outputs[i]]},
                       {"train", train.digits(1, simulation.steps())},
                       {"interval", train.interval() ? Json(*train.interval()) : Json()},
                       {"arrivals", std::move(arrivals)}});
  }
  if (too_many) warn(console, "a train shows more than 9 spikes in a step as 9; \"arrivals\" in --json has the counts");
  return outputs;
}

Ensemble populations(const PsysOptions& options, const Console& console, const Problem& problem, Processor processor) {
  const population::System& system = *problem.population_system;
  const population::Study study = population::study_of(problem);
  const std::int64_t runs = options.runs.value_or(1), cycle = study.steps_per_cycle.value_or(1);
  if (options.csv) check_writable(*options.csv);
  TerminalProgress progress(console);
  const Ensemble ensemble = run_ensemble(
      system, options.populations ? population::populations(system, *options.populations) : each_object(system),
      {runs, options.steps.value_or(study.cycles ? *study.cycles * cycle : open_ended_steps(runs)),
       options.csv ? options.every.value_or(cycle) : 0, options.rounds.value_or(2), options.seed.value_or(1), processor,
       options.threads, options.memory},
      {}, [&](const Ensemble& so_far) {
        progress.show(static_cast<double>(so_far.moments.runs()) / static_cast<double>(runs), "of the runs");
      });
  if (options.csv) replace_file(*options.csv, ensemble.to_csv());
  return ensemble;
}

// `run` makes one run with a seed, up to a step, and returns its counts. It notes how far it came in the ensemble.
template <class Run>
void repeat(const PsysOptions& options, const Console& console, Ensemble& ensemble, const Run& run) {
  TerminalProgress progress(console);
  ensemble.sampled_steps.push_back(options.steps.value_or(open_ended_steps(*options.runs)));
  for (std::int64_t i = 0; i < *options.runs; ++i) {
    ensemble.moments.add(run(SplitMix(options.seed.value_or(1), i).next(), ensemble.sampled_steps[0]));
    progress.show(static_cast<double>(i) / static_cast<double>(*options.runs), "of the runs");
  }
}

template <class Runnable>
void run_to(std::int64_t last_step, Runnable& engine, Ensemble& ensemble) {
  for (bool going = true; going;) going = engine.steps() < last_step && engine.step();
  ensemble.steps = std::max(ensemble.steps, engine.steps());
  ensemble.halted &= engine.halted();
  ensemble.bytes = std::max(ensemble.bytes, engine.bytes());
}

Ensemble spiking_runs(const PsysOptions& options, const Console& console, const Problem& problem, Processor processor) {
  const spiking::System& system = *problem.spiking_system;
  spiking::Simulation simulation(problem.spiking_system, processor, 0);
  Ensemble ensemble;
  for (std::size_t node = 0; node < system.nodes(); ++node) {
    if (system.roles[node] == spiking::Role::Neuron) ensemble.names.push_back(system.names[node]);
  }
  repeat(options, console, ensemble, [&](std::uint64_t seed, std::int64_t last_step) {
    simulation.reset(seed);
    run_to(last_step, simulation, ensemble);
    const std::vector<spiking::NeuronState> neurons = simulation.neurons();
    std::vector<double> counts;
    for (std::size_t node = 0; node < system.nodes(); ++node) {
      if (system.roles[node] == spiking::Role::Neuron) counts.push_back(static_cast<double>(neurons[node].spikes));
    }
    return counts;
  });
  return ensemble;
}

Ensemble generic_runs(const PsysOptions& options, const Console& console, const SharedProblem& problem,
                      Processor processor) {
  Ensemble ensemble;
  const Names& alphabet = problem->model.alphabet;
  for (Symbol symbol = 0; symbol < alphabet.size(); ++symbol) ensemble.names.push_back(alphabet[symbol]);
  repeat(options, console, ensemble, [&](std::uint64_t seed, std::int64_t last_step) {
    const auto engine = make_engine(problem, {EngineKind::Generic, processor, seed, last_step, options.memory});
    run_to(last_step, *engine, ensemble);
    std::vector<double> counts(alphabet.size());
    for (std::size_t i = 0; i <= engine->membranes(); ++i) {
      for (const Item& item : i < engine->membranes() ? engine->membrane(i).objects : engine->environment())
        counts[item.symbol] += static_cast<double>(item.count);
    }
    return counts;
  });
  return ensemble;
}

void print_means(const Console& console, const Json& mean, const Json& sd) {
  std::size_t listed = 0;
  auto spread = sd.begin();
  for (const auto& [name, value] : mean.get_ref<const Json::object_t&>()) {
    const double deviation = *spread++;
    if (value == 0) continue;
    if (++listed > max_listed) return print_line(console, "...", "--json lists them all");
    print_line(console, name, fmt::format("{} ± {}", format_number(value), format_number(deviation)));
  }
}

}  // namespace

void run_spiking(const PsysOptions& options, const Console& console, const Problem& problem) {
  const spiking::System& system = *problem.spiking_system;
  const Processor processor = processor_for(options, best_processor(system));
  const std::int64_t last_step = options.steps.value_or(limits::open_ended_steps);
  const Stopwatch clock;
  spiking::Simulation simulation(problem.spiking_system, processor, options.seed.value_or(1));
  if (options.json) console.out << "{\"version\":" << psys_json_version << (options.trace ? ",\"trace\":[\n" : "");
  std::string stopped;
  try {
    TerminalProgress progress(console);
    do {
      const std::int64_t step = simulation.steps();
      if (options.trace && options.json) {
        console.out << (step == 0 ? "" : ",\n") << Json{{"t", step}, {"spikes", spikes_of(system, simulation)}};
      } else if (options.trace) {
        print_line(console, fmt::format("step {}", step), as_text(spikes_of(system, simulation)));
      } else if (console.err_is_terminal) {
        progress.show(fmt::format("step {} of at most {}", step, last_step));
      }
    } while (console.out && simulation.steps() < last_step && simulation.step());
  } catch (const LimitReached& limit) {
    stopped = limit.what();
  }
  const double seconds = clock.seconds();
  const Json spikes = spikes_of(system, simulation), outputs = outputs_of(system, simulation, console);
  if (options.json) {
    Json result = {{"steps", simulation.steps()},
                   {"halted", simulation.halted()},
                   {"output", outputs.empty() ? Json("") : outputs[0]["train"]},
                   {"outputs", outputs},
                   {"seconds", seconds},
                   {"device", name_of(processor)},
                   {"bytes", simulation.bytes()}};
    if (!stopped.empty()) result["stopped"] = stopped;
    console.out << (options.trace ? "\n]" : "") << ",\"spikes\":" << spikes << ',' << result.dump().substr(1) << '\n';
  } else {
    print_line(console, "steps", fmt::format("{} ({}halted)", simulation.steps(), simulation.halted() ? "" : "not "));
    print_line(console, "spikes", as_text(spikes));
    for (std::size_t i = 0; i < std::min(outputs.size(), max_listed); ++i) {
      const std::string train = outputs[i]["train"], name = outputs[i]["name"];
      print_line(console, "output " + name, fmt::format("{:.200}{}", train, train.size() > 200 ? "..." : ""));
    }
    print_line(console, "engine",
               fmt::format("spiking on {}, {}, {}", name_of(processor), format_seconds(seconds),
                           format_bytes(simulation.bytes())));
  }
  if (!stopped.empty()) throw std::runtime_error(fmt::format("stopped after step {}: {}", simulation.steps(), stopped));
  if (!simulation.halted() && !options.steps)
    warn(console, "the system has not halted; give --steps to run it further");
}

void run_many(const PsysOptions& options, const Console& console, const SharedProblem& problem) {
  const bool probabilistic = problem->population_system != nullptr, spiking = problem->spiking_system != nullptr;
  const Processor processor =
      processor_for(options, probabilistic ? population::best_processor(options.runs.value_or(1))
                             : spiking     ? best_processor(*problem->spiking_system)
                                           : best_processor(*problem, EngineKind::Generic));
  const Stopwatch clock;
  const Ensemble ensemble = probabilistic ? populations(options, console, *problem, processor)
                            : spiking     ? spiking_runs(options, console, *problem, processor)
                                          : generic_runs(options, console, problem, processor);
  const double seconds = clock.seconds();
  Json mean = Json::object(), sd = Json::object();
  for (std::size_t series = 0; series < ensemble.names.size(); ++series) {
    const std::size_t last = ensemble.index(ensemble.sampled_steps.size() - 1, series);
    append(mean, ensemble.names[series], ensemble.moments.mean(last));
    append(sd, ensemble.names[series], ensemble.moments.sd(last));
  }
  if (options.json) {
    console.out << Json{{"version", psys_json_version},
                        {"runs", ensemble.moments.runs()},
                        {"steps", ensemble.steps},
                        {"halted", ensemble.halted},
                        {"seconds", seconds},
                        {"device", name_of(processor)},
                        {"bytes", ensemble.bytes},
                        {"mean", mean},
                        {"sd", sd}}
                << '\n';
  } else {
    print_line(console, "runs", std::to_string(ensemble.moments.runs()));
    print_line(console, "steps", fmt::format("{} ({}halted)", ensemble.steps, ensemble.halted ? "" : "not "));
    print_means(console, mean, sd);
    print_line(console, "engine",
               fmt::format("{} on {}, {}, {}",
                           probabilistic ? "DCBA"
                           : spiking     ? "spiking"
                                         : "generic",
                           name_of(processor), format_seconds(seconds), format_bytes(ensemble.bytes)));
  }
  if (!ensemble.warning.empty()) warn(console, ensemble.warning);
  if (!ensemble.halted && !options.steps && !(probabilistic && population::study_of(*problem).cycles))
    warn(console, "the system has not halted; give --steps to say how far to run it");
}

}  // namespace rotor::app
