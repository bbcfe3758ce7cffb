#include "sim/cardiac/measure/benchmark_job.hpp"

#include <fmt/format.h>

namespace rotor::cardiac {

std::vector<BenchCase> all_versions(const Setup& setup, int n, bool scars) {
  std::vector<BenchCase> cases;
  for (const KernelInfo& kernel : kernel_table()) {
    if (!kernel.unavailable_reason().empty()) continue;
    cases.push_back({setup, n, scars});
    cases.back().setup.kernel = kernel.name;
  }
  return cases;
}

std::vector<BenchCase> all_shapes(const Setup& setup, int n, bool scars) {
  std::vector<BenchCase> cases;
  BenchCase next{setup, n, scars};
  if (find_kernel(setup.kernel).tuning == KernelInfo::Tuning::cache_strip) {
    for (const int depth : CacheStrip::depths) {
      for (const int bytes : CacheStrip::widths) {
        next.setup.strip = {bytes, depth};
        cases.push_back(next);
      }
    }
    return cases;
  }
  for (int height = 1; height <= 32; height *= 2) {
    for (int width = 4; width <= 256 && width * height <= BlockShape::max_threads; width *= 2) {
      next.setup.block = {width, height};
      cases.push_back(next);
    }
  }
  return cases;
}

BenchmarkJob::BenchmarkJob(std::vector<BenchCase> cases, bool with_ceilings)
    : progress_{.cases = cases}, thread_([this, cases = std::move(cases), with_ceilings](const std::stop_token& stop) {
        run(cases, with_ceilings, stop);
      }) {}

BenchmarkJob::Progress BenchmarkJob::progress() const {
  const std::scoped_lock lock(mutex_);
  return progress_;
}

bool BenchmarkJob::finished() const {
  const std::scoped_lock lock(mutex_);
  return progress_.finished;
}

template <class Change>
void BenchmarkJob::update(Change change) {
  const std::scoped_lock lock(mutex_);
  change(progress_);
}

void BenchmarkJob::run(const std::vector<BenchCase>& cases, bool with_ceilings, const std::stop_token& stop) {
  constexpr BenchEffort brief{.samples = 5, .sample_seconds = 0.015};
  for (std::size_t done = 0; done < cases.size() && !stop.stop_requested(); ++done) {
    const BenchCase& what = cases[done];
    update([&](Progress& progress) {
      progress.fraction = static_cast<double>(done) / static_cast<double>(cases.size());
      progress.doing = fmt::format("Timing {}, {} of {}", what.setup.kernel, done + 1, cases.size());
    });
    try {
      const Place place = find_kernel(what.setup.kernel).place;
      if (with_ceilings && !progress().ceilings.contains(place)) {
        const Ceilings ceilings = measure_ceilings(place, what.setup.precision, what.n);
        update([&](Progress& progress) { progress.ceilings[place] = ceilings; });
      }
      const BenchResult result = run_benchmark(what, brief, stop);
      update([&](Progress& progress) { progress.results.push_back(result); });
    } catch (const std::exception& error) {
      update([&](Progress& progress) {
        progress.failure = fmt::format("{} was left out: {}", what.setup.kernel, error.what());
      });
    }
  }
  update([&](Progress& progress) {
    progress.finished = true;
    progress.cancelled = stop.stop_requested();
  });
}

}  // namespace rotor::cardiac
