#pragma once

#include <string>
#include <utility>
#include <vector>

#include "render/colour_map.hpp"

namespace rotor::render {

struct Image {
  int width = 0;
  int height = 0;
  std::vector<Rgb> pixels;  // top row first

  const Rgb& at(int x, int y) const { return pixels[static_cast<std::size_t>(y) * width + x]; }
  Rgb& at(int x, int y) { return pixels[static_cast<std::size_t>(y) * width + x]; }
};

// Keys and UTF-8 text that travel inside a PNG.
using ImageNotes = std::vector<std::pair<std::string, std::string>>;

inline constexpr int max_image_side = 8192;

// Each new pixel is the mean of the old ones that it covers.
Image resized(const Image& image, int width, int height);

std::string encode_png(const Image& image, const ImageNotes& notes = {});

}  // namespace rotor::render
