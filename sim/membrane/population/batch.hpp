#pragma once

#include <functional>
#include <memory>
#include <span>

#include "sim/membrane/population/dcba.hpp"

// Runs that are made together, and what is recorded of each.
namespace rotor::membrane::population {

struct Schedule {
  std::uint64_t seed;
  int rounds;
  std::int64_t steps;
  std::int64_t every;  // 0 samples the last step alone; otherwise step 0 and the multiples of this too
  std::uint32_t series;

  ROTOR_HOST_DEVICE bool is_sampled(std::int64_t step) const {
    return step == steps || (every > 0 && step % every == 0);
  }
  ROTOR_HOST_DEVICE std::int64_t sample_at(std::int64_t step) const {
    return every > 0 ? (step + every - 1) / every : 0;
  }
  // The values that one run records: sample by sample, and within a sample series by series.
  ROTOR_HOST_DEVICE std::size_t record_size() const { return static_cast<std::size_t>(sample_at(steps) + 1) * series; }
};

// Pointers are to the memory of the processor that does the work.
struct Job {
  Tables tables;
  Schedule schedule;
  const std::uint32_t* series_of_slot;  // or `none`
};

// Takes run number `run` through the steps from `first` to `last`, where step 0 sets it up.
template <int Lanes>
ROTOR_HOST_DEVICE void advance_run(const Job& job, std::int64_t run, std::int64_t first, std::int64_t last,
                                   Interleaved<Lanes> memory, RunState& kept, double* record) {
  const Schedule& schedule = job.schedule;
  RunState state = first == 0 ? RunState{SplitMix(schedule.seed, run)} : kept;
  Dcba<Lanes> dcba(job.tables, memory, state);
  for (std::int64_t step = first; step <= last && !state.overflowed; ++step) {
    if (step == 0) dcba.start();
    if (step > 0 && !state.halted) dcba.step(schedule.rounds);
    if (step == schedule.steps && !state.halted) state.halted = dcba.filter() == 0;
    if (!schedule.is_sampled(step)) continue;
    double* const sample = record + schedule.sample_at(step) * schedule.series;
    for (std::uint32_t series = 0; series < schedule.series; ++series) sample[series] = 0;
    for (std::uint32_t slot = 0; slot < job.tables.slot_count; ++slot) {
      const Count count = dcba.count(slot);
      if (count != 0 && job.series_of_slot[slot] != none)
        sample[job.series_of_slot[slot]] += static_cast<double>(count);
    }
  }
  kept = state;
}

// The GPU's layout: runs in groups of a warp's 32.
constexpr int warp_lanes = 32;
ROTOR_HOST_DEVICE Interleaved<warp_lanes> memory_of_lane(std::uint64_t* all, std::size_t words, std::size_t index) {
  return {all + index / warp_lanes * words * warp_lanes + index % warp_lanes};
}

inline Tables tables_of(const System& system) {
  return {static_cast<std::uint32_t>(system.slots.size()),
          static_cast<std::uint32_t>(system.regions.size()),
          static_cast<std::uint32_t>(system.blocks.size()),
          system.charges.data(),
          system.counts.data(),
          system.first_block.data(),
          system.blocks.data(),
          system.reactants.data(),
          system.rules.data(),
          system.products.data()};
}

class BatchRunner {
 public:
  virtual ~BatchRunner() = default;
  virtual std::size_t capacity() const = 0;
  virtual std::size_t bytes() const = 0;
  // Makes as many runs as there are states, numbered from `first_run`. `check` is called often, from any thread, and
  // throws to stop.
  virtual void run(std::int64_t first_run, std::span<RunState> states, std::span<double> records,
                   const std::function<void()>& check) = 0;
};

// For no more than `runs` at a time, in no more than `memory` bytes of the card's.
std::unique_ptr<BatchRunner> make_gpu_runner(const System& system, const Schedule& schedule,
                                             const std::vector<std::uint32_t>& series_of_slot, std::size_t runs,
                                             std::size_t memory);

}  // namespace rotor::membrane::population
