#pragma once

#include <cstdint>

#ifdef __CUDACC__
#define ROTOR_HOST_DEVICE __host__ __device__ inline
#else
#define ROTOR_HOST_DEVICE inline
#endif

// The map lays the membranes after the first along a Z curve, so each division puts a copy beside the picture so far.
namespace rotor::membrane {

enum class MapQuantity { Progress, Objects, Charge };

// A rectangle of pixels, each of which covers 2^level by 2^level membranes.
struct MapWindow {
  MapQuantity quantity = MapQuantity::Objects;
  int level = 0;
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;
  bool operator==(const MapWindow&) const = default;
};

// 0 where there is no membrane, else one more than the mapped quantity.
using MapValue = std::uint16_t;

ROTOR_HOST_DEVICE std::uint32_t spread_bits(std::uint32_t value) {
  value = (value | value << 8) & 0x00FF00FF;
  value = (value | value << 4) & 0x0F0F0F0F;
  value = (value | value << 2) & 0x33333333;
  return (value | value << 1) & 0x55555555;
}

// The place on the curve of a point whose coordinates are below 2^16.
ROTOR_HOST_DEVICE std::uint32_t map_index(int x, int y) { return spread_bits(x) | spread_bits(y) << 1; }

struct MapPoint {
  int x = 0;
  int y = 0;
};

inline MapPoint map_point(std::uint32_t index) {
  MapPoint point;
  for (int bit = 0; bit < 16; ++bit) {
    point.x |= static_cast<int>(index >> 2 * bit & 1) << bit;
    point.y |= static_cast<int>(index >> (2 * bit + 1) & 1) << bit;
  }
  return point;
}

// The width and height that hold this many membranes.
inline MapPoint map_size(std::uint64_t count) {
  int bits = 0;
  while (std::uint64_t{1} << bits < count) ++bits;
  return {1 << (bits + 1) / 2, 1 << bits / 2};
}

// Progress shows the best membrane under a pixel, so that one answer among millions stays in sight. The other
// quantities show the first.
template <class Read>
ROTOR_HOST_DEVICE MapValue map_pixel(const MapWindow& window, int pixel, std::uint64_t count, const Read& read) {
  const std::uint64_t place = map_index(window.x + pixel % window.width, window.y + pixel / window.width);
  const std::uint64_t first = place << 2 * window.level;
  const std::uint64_t end =
      first + (window.quantity == MapQuantity::Progress ? std::uint64_t{1} << 2 * window.level : 1);
  std::uint64_t best = 0;
  for (std::uint64_t index = first; index < end && index < count; ++index) {
    const std::uint64_t value = read(static_cast<std::uint32_t>(index));
    if (value >= best) best = value < UINT16_MAX ? value + 1 : UINT16_MAX;
  }
  return static_cast<MapValue>(best);
}

}  // namespace rotor::membrane
