#include "app/panels/flow/visible_bars.hpp"

#include <numeric>

namespace rotor::app::dataflow {

std::vector<Bar> visible_pieces(std::span<const Bar> bars, int lanes, int columns) {
  // A free pixel leads to itself, and a covered one towards the next that is free. Each lane ends with a spare.
  std::vector<int> next(static_cast<std::size_t>(lanes) * (columns + 1));
  std::iota(next.begin(), next.end(), 0);
  const auto first_free = [&](int pixel) {
    while (next[pixel] != pixel) pixel = next[pixel] = next[next[pixel]];
    return pixel;
  };
  std::vector<Bar> pieces;
  for (std::size_t left = bars.size(); left > 0; --left) {
    const Bar& bar = bars[left - 1];
    const int origin = bar.lane * (columns + 1), end = origin + bar.end;
    for (int pixel = first_free(origin + bar.begin); pixel < end; pixel = first_free(pixel)) {
      const int begin = pixel;
      for (; pixel < end && next[pixel] == pixel; ++pixel) next[pixel] = pixel + 1;
      pieces.push_back({bar.lane, begin - origin, pixel - origin, bar.item});
    }
  }
  return {pieces.rbegin(), pieces.rend()};
}

}  // namespace rotor::app::dataflow
