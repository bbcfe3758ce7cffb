#include "sim/flow/heart/decomposition.hpp"

#include <cmath>
#include <numeric>

namespace rotor::flow {

Decomposition cut_into_strips(int n, int best_depth, const Split& split, std::span<const Place> places) {
  const int gpu_places = static_cast<int>(places.size()) - 1;
  const int on_cpu = split.cpu_share > 0 && n >= 4 ? 1 : 0;
  const int on_gpus = std::min(split.strips > 0 ? split.strips : gpu_places, n / 2 - on_cpu);
  const int count = on_gpus + on_cpu;
  // An edge's mirror image is exact for n - 1 rows.
  Decomposition decomposition{std::min(best_depth, count == 1 ? n - 1 : n / (2 * count))};
  const int least = count == 1 ? n : 2 * decomposition.depth;
  const int gpu_rows =
      on_cpu == 0 ? n
                  : std::clamp(static_cast<int>(std::lround(n * (1 - split.cpu_share))), on_gpus * least, n - least);

  std::vector<int> place_of(on_gpus);
  for (int i = 0; i < on_gpus; ++i) place_of[i] = host_place + 1 + i * std::min(gpu_places, on_gpus) / on_gpus;
  std::vector<double> power(on_gpus);
  std::ranges::transform(place_of, power.begin(), [&](int place) {
    return static_cast<double>(places[place].multiprocessors) /
           static_cast<double>(std::ranges::count(place_of, place));
  });
  std::partial_sum(power.begin(), power.end(), power.begin());

  for (int i = 0, top = 0; i < on_gpus; ++i) {
    const int fair = static_cast<int>(std::lround(gpu_rows * power[i] / power.back()));
    const int bottom = std::clamp(fair, top + least, gpu_rows - (on_gpus - 1 - i) * least);
    decomposition.parts.push_back({{top, bottom}, place_of[i]});
    top = bottom;
  }
  if (on_cpu != 0) decomposition.parts.push_back({{gpu_rows, n}, host_place});
  return decomposition;
}

Decomposition cut_evenly(int n, int best_depth, int strips) {
  const std::vector<Place> alike(strips + 1, {.multiprocessors = 1});
  Decomposition decomposition = cut_into_strips(n, best_depth, {.strips = strips}, alike);
  for (Decomposition::Part& part : decomposition.parts) part.place = host_place;
  return decomposition;
}

}  // namespace rotor::flow
