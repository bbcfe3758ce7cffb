#include "render/colour_map.hpp"

#include <glm/glm.hpp>
#include <glm/gtc/color_space.hpp>

#include <algorithm>
#include <numbers>

namespace rotor::render {
namespace {

constexpr float pi = std::numbers::pi_v<float>;

glm::vec3 linear_rgb(float lightness, float chroma, float hue_degrees) {
  const float a = chroma * std::cos(glm::radians(hue_degrees)), b = chroma * std::sin(glm::radians(hue_degrees));
  const glm::vec3 root{lightness + 0.3963377774F * a + 0.2158037573F * b,
                       lightness - 0.1055613458F * a - 0.0638541728F * b,
                       lightness - 0.0894841775F * a - 1.2914855480F * b};
  const glm::vec3 cones = root * root * root;
  return {glm::dot(cones, {4.0767416621F, -3.3077115913F, 0.2309699292F}),
          glm::dot(cones, {-1.2684380046F, 2.6097574011F, -0.3413193965F}),
          glm::dot(cones, {-0.0041960863F, -0.7034186147F, 1.7076147010F})};
}

// A colour that a screen cannot show gives up chroma, never lightness.
Rgb displayable(float lightness, float chroma, float hue_degrees) {
  glm::vec3 colour = linear_rgb(lightness, chroma, hue_degrees);
  while (chroma > 0 && colour != glm::clamp(colour, 0.0F, 1.0F)) {
    chroma -= 0.001F;
    colour = linear_rgb(lightness, chroma, hue_degrees);
  }
  const glm::ivec3 bytes = glm::round(glm::convertLinearToSRGB(colour) * 255.0F);
  return {static_cast<std::uint8_t>(bytes.r), static_cast<std::uint8_t>(bytes.g), static_cast<std::uint8_t>(bytes.b)};
}

template <class Path>
ColourMap trace(const char* name, Path colour_at) {
  ColourMap map{name, {}};
  for (int i = 0; i < ColourMap::size; ++i) map.colours[i] = colour_at(static_cast<float>(i) / (ColourMap::size - 1));
  return map;
}

ColourMap rising(const char* name, float end_chroma, float middle_chroma, float first_hue, float last_hue) {
  return trace(name, [=](float t) {
    return displayable(glm::mix(0.17F, 0.95F, t), glm::mix(end_chroma, middle_chroma, std::sin(pi * t)),
                       glm::mix(first_hue, last_hue, t));
  });
}

}  // namespace

Rgb ColourMap::at(float share) const {
  return colours[share > 0 ? std::lround(std::min(share, 1.0F) * (size - 1)) : 0];
}

std::span<const ColourMap> colour_maps() {
  static const std::array maps{rising("Ember", 0.07F, 0.19F, 275, 455), rising("Lagoon", 0.08F, 0.13F, 290, 110),
                               rising("Ice", 0.04F, 0.14F, 280, 205), rising("Grey", 0, 0, 0, 0)};
  return maps;
}

const ColourMap& find_colour_map(std::string_view name) {
  const auto maps = colour_maps();
  const auto found = std::ranges::find(maps, name, [](const ColourMap& map) { return std::string_view(map.name); });
  return found != maps.end() ? *found : maps.front();
}

const ColourMap& cyclic_colour_map() {
  static const ColourMap map = trace("Cycle", [](float t) {
    const float rise = 1 - std::abs(2 * t - 1);
    return displayable(glm::mix(0.22F, 0.93F, rise), 0.14F * std::sin(pi * rise), t < 0.5F ? 255 : 50);
  });
  return map;
}

}  // namespace rotor::render
