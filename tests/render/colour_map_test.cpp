#include "render/colour_map.hpp"

#include <cmath>

#include "tests/helpers/helpers.hpp"

namespace rotor::render {
namespace {

// CIE L* of a colour, for an eye that weighs red, green and blue so.
double lightness(Rgb colour, std::array<double, 3> weights) {
  double luminance = 0;
  for (int i = 0; i < 3; ++i) luminance += weights[i] * std::pow((colour[i] / 255.0 + 0.055) / 1.055, 2.4);
  return 116 * std::cbrt(luminance) - 16;
}

TEST(ColourMaps, GetSteadilyLighterForRedBlindAndGreenBlindEyesToo) {
  const std::array<double, 3> usual{0.213, 0.715, 0.072}, red_blind{0.11, 0.79, 0.10}, green_blind{0.29, 0.67, 0.04};
  for (const ColourMap& map : colour_maps()) {
    for (int i = 32; i < ColourMap::size; i += 32) {
      const auto rise = [&](auto weights) {
        return lightness(map.colours[i], weights) - lightness(map.colours[i - 32], weights);
      };
      EXPECT_NEAR(rise(usual), 11.3, 2.5) << map.name << " at " << i;
      EXPECT_GT(std::min(rise(red_blind), rise(green_blind)), 5) << map.name << " at " << i;
    }
  }
  EXPECT_EQ(cyclic_colour_map().at(0), cyclic_colour_map().at(1));
}

}  // namespace
}  // namespace rotor::render
