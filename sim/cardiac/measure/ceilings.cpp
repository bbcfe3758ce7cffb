#include "sim/cardiac/measure/ceilings.hpp"

#include <algorithm>

#include "support/sampler.hpp"

namespace rotor::cardiac {

Ceilings measure_ceilings(const Backend& backend, Precision precision, int n) {
  // A ceiling is the best that was seen, not the usual.
  const auto best_rate = [&](const Backend::Workload& workload) {
    double amount = 0;
    const Timing timing = sample([&] { return backend.seconds_of([&] { amount = workload(); }); }, {5});
    return amount / timing.best;
  };
  const std::size_t beyond_caches = std::min<std::size_t>(1'000'000'000, backend.free_memory() / 4);
  // The smallest that any version works in: two copies of E and one of R.
  const std::size_t grid = std::size_t{3} * n * n * bytes_of(precision);
  const double memory = best_rate(backend.copy_workload(beyond_caches));
  return {best_rate(backend.arithmetic_workload(precision)), memory,
          grid < beyond_caches ? std::max(memory, best_rate(backend.copy_workload(grid))) : memory};
}

}  // namespace rotor::cardiac
