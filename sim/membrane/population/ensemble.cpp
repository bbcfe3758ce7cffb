#include "sim/membrane/population/ensemble.hpp"

#include <algorithm>

#include "rotor_build.hpp"
#include "sim/gpu/device.hpp"
#include "sim/membrane/population/batch.hpp"
#include "sim/membrane/source.hpp"
#include "support/csv.hpp"
#include "support/error.hpp"
#include "support/host.hpp"
#include "support/thread_team.hpp"
#include "support/units.hpp"

namespace rotor::membrane::population {
namespace {

// Each thread makes one run at a time, in memory of its own.
class CpuRunner final : public BatchRunner {
 public:
  CpuRunner(const Job& job, int threads, std::size_t capacity)
      : job_(job),
        capacity_(capacity),
        team_(threads),
        memory_(threads, std::vector<std::uint64_t>(job.tables.words())) {}

  std::size_t capacity() const override { return capacity_; }
  std::size_t bytes() const override { return 8 * memory_.size() * job_.tables.words(); }

  void run(std::int64_t first_run, std::span<RunState> states, std::span<double> records,
           const std::function<void()>& check) override {
    constexpr std::int64_t steps_between_checks = 64;
    const Schedule& schedule = job_.schedule;
    team_.for_each(static_cast<int>(states.size()), [&](int index, int member) {
      RunState& state = states[index];
      for (std::int64_t first = 0; first <= schedule.steps; first += steps_between_checks) {
        check();
        // A run that has halted has only its last sample left to record.
        if (first > 0 && state.halted && schedule.every == 0) first = schedule.steps;
        advance_run(job_, first_run + index, first, std::min(first + steps_between_checks - 1, schedule.steps),
                    Interleaved<1>{memory_[member].data()}, state, records.data() + index * schedule.record_size());
        if (state.overflowed) return;
      }
    });
  }

 private:
  Job job_;
  std::size_t capacity_;
  ThreadTeam team_;
  std::vector<std::vector<std::uint64_t>> memory_;
};

std::unique_ptr<BatchRunner> make_runner(const System& system, const Series& series, const Schedule& schedule,
                                         const EnsembleOptions& options) {
  const bool on_gpu = options.processor == Processor::Gpu;
  if (on_gpu) gpu::require_device("the GPU engine");
  const auto allowed = [&](std::size_t free) {
    return options.memory != 0 ? std::min(options.memory, free) : free / 2;
  };
  const std::size_t record_bytes = 8 * schedule.record_size() + sizeof(RunState);
  const auto runs = static_cast<std::size_t>(options.runs);
#if ROTOR_HAS_CUDA
  constexpr std::size_t full_card = 1 << 17, records_on_host = 512 << 20;
  const std::size_t at_once = std::min({runs, full_card, records_on_host / record_bytes + 1});
  if (on_gpu) return make_gpu_runner(system, schedule, series.of_slot, at_once, allowed(gpu::free_memory()));
#endif
  const Job job{tables_of(system), schedule, series.of_slot.data()};
  const std::size_t memory = allowed(available_host_memory()), run_bytes = 8 * job.tables.words() + record_bytes;
  if (run_bytes > memory) {
    const auto [needed, limit] = format_bytes_apart(run_bytes, memory);
    refuse("one run needs {}, and the limit is {}", needed, limit);
  }
  const auto asked = static_cast<std::size_t>(options.threads != 0 ? options.threads : available_threads());
  const std::size_t threads = std::min({asked, runs, memory / run_bytes});
  const std::size_t runs_each =
      std::clamp<std::size_t>(std::min<std::size_t>(memory / threads, 1 << 22) / run_bytes, 1, 32);
  return std::make_unique<CpuRunner>(job, static_cast<int>(threads), std::min(runs, threads * runs_each));
}

std::string conflict_warning(const System& system, const RunState& state) {
  const Region& region = system.regions[state.conflict_region];
  return fmt::format(
      "in step {}, rules of membrane {} in environment {} ask for different charges; each time, one charge is drawn at "
      "random and the other rules wait",
      state.conflict_step, region.label, system.environments[region.environment]);
}

}  // namespace

std::string Ensemble::to_csv() const {
  std::string text = "step";
  for (const std::string& name : names) text += fmt::format(",{},{}", csv_text(name + " mean"), csv_text(name + " sd"));
  for (std::size_t sample = 0; sample < sampled_steps.size(); ++sample) {
    text += fmt::format("\n{}", sampled_steps[sample]);
    for (std::size_t series = 0; series < names.size(); ++series)
      text += fmt::format(",{},{}", moments.mean(index(sample, series)), moments.sd(index(sample, series)));
  }
  return text + '\n';
}

Processor best_processor(std::int64_t runs) {
  constexpr std::int64_t worthwhile_runs = 5000;
  return runs >= worthwhile_runs && gpu::device().available() ? Processor::Gpu : Processor::Cpu;
}

Ensemble run_ensemble(const System& system, const Series& series, const EnsembleOptions& options,
                      const std::stop_token& stop, const std::function<void(const Ensemble&)>& progress) {
  const Schedule schedule{options.seed, options.rounds, options.steps, options.every,
                          static_cast<std::uint32_t>(series.names.size())};
  const std::int64_t samples = schedule.sample_at(options.steps) + 1;
  if (static_cast<std::size_t>(samples) > max_recorded / std::max<std::size_t>(schedule.series, 1)) {
    refuse("{} samples of {} populations are more than the limit of {} values; take fewer of either", samples,
           schedule.series, max_recorded);
  }
  Ensemble ensemble{series.names};
  for (std::int64_t sample = 0; sample + 1 < samples; ++sample)
    ensemble.sampled_steps.push_back(sample * options.every);
  ensemble.sampled_steps.push_back(options.steps);

  const std::unique_ptr<BatchRunner> runner = make_runner(system, series, schedule, options);
  const std::size_t size = schedule.record_size();
  std::vector<RunState> states(runner->capacity());
  std::vector<double> records(states.size() * size);
  ensemble.bytes = runner->bytes() + std::span(records).size_bytes();
  const auto check = [&] {
    if (stop.stop_requested()) throw Cancelled();
  };
  while (ensemble.moments.runs() < options.runs) {
    states.resize(std::min<std::size_t>(states.size(), options.runs - ensemble.moments.runs()));
    runner->run(ensemble.moments.runs(), states, std::span(records).first(states.size() * size), check);
    for (std::size_t i = 0; i < states.size(); ++i) {
      const RunState& state = states[i];
      if (state.overflowed) {
        throw LimitReached(fmt::format("in step {}, an object would have more than 2^63 - 1 copies", state.steps));
      }
      const std::span record = std::span(records).subspan(i * size, size);
      ensemble.moments.add(record);
      if (std::ssize(ensemble.kept_runs) < options.kept_runs)
        ensemble.kept_runs.emplace_back(record.begin(), record.end());
      ensemble.steps = std::max(ensemble.steps, state.steps);
      ensemble.halted &= state.halted;
      if (state.conflict_step != 0 && ensemble.warning.empty()) ensemble.warning = conflict_warning(system, state);
    }
    if (progress) progress(ensemble);
  }
  return ensemble;
}

int guess_cycle(const System& system, const std::stop_token& stop) {
  constexpr int longest = 120;
  const Tables tables = tables_of(system);
  std::vector<std::uint64_t> memory(tables.words());
  RunState state;
  Dcba<1> run(tables, {memory.data()}, state);
  run.start();
  std::vector<double> back;  // after each step, how many of the first slots hold objects
  while (state.steps < longest && !state.halted && !state.overflowed && !stop.stop_requested()) {
    run.step(1);
    double& found = back.emplace_back();
    for (std::uint32_t slot = 0; slot < tables.slot_count; ++slot)
      found += system.counts[slot] > 0 && run.count(slot) > 0;
  }
  if (back.empty() || state.halted) return 1;
  const double most = std::ranges::max(back);
  return 1 +
         static_cast<int>(std::ranges::find_if(back, [&](double found) { return found >= 0.9 * most; }) - back.begin());
}

}  // namespace rotor::membrane::population
