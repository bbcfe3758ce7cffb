#pragma once

#include <functional>
#include <stop_token>

#include "sim/membrane/engine.hpp"
#include "sim/membrane/moments.hpp"
#include "sim/membrane/population/series.hpp"

namespace rotor::membrane::population {

constexpr std::int64_t max_runs = 100'000'000;
constexpr std::size_t max_recorded = 20'000'000;  // samples times series

struct EnsembleOptions {
  std::int64_t runs = 1;
  std::int64_t steps = 1;
  std::int64_t every = 0;  // sample step 0 and each multiple of this, besides the last step
  int rounds = 2;          // of DCBA's distribution phase
  std::uint64_t seed = 1;
  Processor processor = Processor::Cpu;
  int threads = 0;         // 0 for all
  std::size_t memory = 0;  // 0 for a part of what is free
  int kept_runs = 0;       // the first so many are kept whole
  bool operator==(const EnsembleOptions&) const = default;
};

// Many runs of one system. A seed gives the same figures on any number of threads and on the GPU.
struct Ensemble {
  std::vector<std::string> names;
  std::vector<std::int64_t> sampled_steps;
  Moments moments;  // see `index`
  std::vector<std::vector<double>> kept_runs;
  std::int64_t steps = 0;  // of the longest run
  bool halted = true;      // all of them
  std::string warning;
  std::size_t bytes = 0;

  std::size_t index(std::size_t sample, std::size_t series) const { return sample * names.size() + series; }
  // A row for each sample, with two columns for each series.
  std::string to_csv() const;
};

// The GPU, if there is one and the runs are enough to fill it.
Processor best_processor(std::int64_t runs);

// `progress` sees the result so far after each batch of runs. Throws Cancelled, and LimitReached if a count overflows.
Ensemble run_ensemble(const System& system, const Series& series, const EnsembleOptions& options,
                      const std::stop_token& stop = {}, const std::function<void(const Ensemble&)>& progress = {});

// The steps after which most objects of the start are back, as an ecosystem's are after a year; 1 if they never are.
int guess_cycle(const System& system, const std::stop_token& stop = {});

}  // namespace rotor::membrane::population
