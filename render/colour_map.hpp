#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

namespace rotor::render {

using Rgb = std::array<std::uint8_t, 3>;

// Each map is a path through the Oklab colour space along which lightness changes at a steady rate. Order is carried by
// lightness, so it survives every kind of colour blindness and a washed-out projector.
struct ColourMap {
  static constexpr int size = 256;

  const char* name;
  std::array<Rgb, size> colours;

  Rgb at(float share) const;  // from 0 to 1, clamped
};

std::span<const ColourMap> colour_maps();
// The first map if there is none of that name.
const ColourMap& find_colour_map(std::string_view name);
// For angles: dark to light through blue and back through orange, a pair that colour-blind eyes tell apart.
const ColourMap& cyclic_colour_map();

inline constexpr Rgb scar_colour{122, 128, 138};

}  // namespace rotor::render
