#include "sim/cardiac/measure/benchmark_job.hpp"

namespace rotor::cardiac {

std::vector<BenchCase> all_versions(const Setup& setup, int n, bool scars) {
  std::vector<BenchCase> cases;
  for (const KernelInfo& kernel : kernel_table()) {
    const bool joins = kernel.benchmarked_by_default || (kernel.is_a_users() && !kernel.is_emulated() && !scars);
    if (joins && kernel.unavailable_reason(setup.precision).empty())
      cases.push_back({{kernel.name, setup.precision, setup.options}, n, scars});
  }
  return cases;
}

std::vector<BenchCase> all_shapes(const Setup& setup, int n, bool scars) {
  const ShapeOptions& shape = *find_kernel(setup.kernel).shape;
  std::vector<BenchCase> cases;
  for (const int down : shape.down.sweep) {
    for (const int across : shape.across.sweep) {
      if (across * down <= shape.max_area)
        cases.push_back({setup.with(shape.across, across).with(shape.down, down), n, scars});
    }
  }
  return cases;
}

BenchmarkJob::BenchmarkJob(const std::vector<BenchCase>& cases, bool with_ceilings)
    : results_({cases}),
      worker_([this](const std::string& error) { results_.with([&](Results& so_far) { so_far.failure = error; }); }) {
  for (std::size_t done = 0; done < cases.size(); ++done) {
    worker_.post([=, this, what = cases[done], count = cases.size()](const std::stop_token& stop) {
      worker_.report({static_cast<double>(done) / static_cast<double>(count),
                      fmt::format("Timing {}, {} of {}", what.setup.kernel, done + 1, count)});
      if (!stop.stop_requested()) measure(what, with_ceilings, stop);
    });
  }
}

void BenchmarkJob::cancel() {
  results_.with([&](Results& so_far) { so_far.cancelled |= !finished(); });
  worker_.cancel();
}

void BenchmarkJob::measure(const BenchCase& what, bool with_ceilings, const std::stop_token& stop) try {
  const Backend* const backend = find_kernel(what.setup.kernel).backend;
  if (with_ceilings && !results().ceilings.contains(backend)) {
    const Ceilings ceilings = measure_ceilings(*backend, what.setup.precision, what.n);
    results_.with([&](Results& so_far) { so_far.ceilings[backend] = ceilings; });
  }
  // The versions are few, and can afford to outlast a disturbance; a sweep has dozens of shapes.
  const int samples = with_ceilings ? 41 : 11;
  const BenchResult result = run_benchmark(what, {.samples = samples, .sample_seconds = window_sample_seconds}, stop);
  results_.with([&](Results& so_far) { so_far.results.push_back(result); });
} catch (const std::exception& error) {
  throw std::runtime_error(fmt::format("{} was left out: {}", what.setup.kernel, describe(error)));
}

}  // namespace rotor::cardiac
