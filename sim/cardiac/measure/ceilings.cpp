#include "sim/cardiac/measure/ceilings.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>

#include "rotor_build.hpp"
#include "sim/cardiac/tissue/memory.hpp"
#include "sim/cardiac/work_timer.hpp"
#include "support/host.hpp"
#include "support/thread_team.hpp"

namespace rotor::cardiac {
namespace {

// A ceiling is the best that was seen, not the usual.
template <class Work>
double best_rate(Place place, Work work) {
  WorkTimer timer;
  double best = 0;
  for (int attempt = 0; attempt < 5; ++attempt) {
    timer.start(place);
    const double amount = work();
    timer.stop();
    best = std::max(best, amount / timer.seconds());
  }
  return best;
}

double flops(Place place, Precision precision, ThreadTeam& team) {
  if constexpr (ROTOR_HAS_CUDA) {
    const Memory sink(place, sizeof(double));
    if (place == Place::gpu) return best_rate(place, [&] { return multiply_add_on_gpu(precision, sink.as<void>()); });
  }
  return best_rate(place, [&] {
    std::atomic<double> total = 0;
    team.for_each(team.size(), [&](int, int) { total += multiply_add_on_host(precision, 4'000'000); });
    return total.load();
  });
}

// Copies one half of a working set to the other.
double bandwidth(Place place, std::size_t working_set, ThreadTeam& team) {
  const std::size_t share = std::max<std::size_t>(working_set / 2 / team.size() / 128, 1) * 128,
                    bytes = share * team.size();
  const int repeats =
      static_cast<int>(std::clamp<std::size_t>((place == Place::gpu ? 2'000'000'000 : 200'000'000) / bytes, 1, 10'000));
  const Memory from(place, bytes), to(place, bytes);
  if constexpr (ROTOR_HAS_CUDA) {
    if (place == Place::gpu)
      return best_rate(place, [&] { return copy_on_gpu(to.as<void>(), from.as<void>(), bytes, repeats); });
  }
  return best_rate(place, [&] {
    team.for_each(team.size(), [&](int part, int) {
      for (int i = 0; i < repeats; ++i) {
        std::memcpy(to.as<char>() + part * share, from.as<char>() + part * share, share);
        std::atomic_signal_fence(std::memory_order_seq_cst);  // or the compiler would copy once
      }
    });
    return 2.0 * static_cast<double>(bytes) * repeats;
  });
}

}  // namespace

Ceilings measure_ceilings(Place place, Precision precision, int n) {
  ThreadTeam team(place == Place::host ? available_threads() : 1);
  const std::size_t beyond_caches = std::min<std::size_t>(1'000'000'000, free_memory(place) / 4);
  // The smallest that any version works in: two copies of E and one of R.
  const std::size_t grid = std::size_t{3} * n * n * bytes_of(precision);
  const double memory = bandwidth(place, beyond_caches, team);
  return {flops(place, precision, team), memory,
          grid < beyond_caches ? std::max(memory, bandwidth(place, grid, team)) : memory};
}

}  // namespace rotor::cardiac
