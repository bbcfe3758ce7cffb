#pragma once

#include "render/image.hpp"

namespace rotor::render {

struct ColourBar {
  const ColourMap* colours;
  std::string symbol;
  std::array<std::string, 3> ticks;  // from the bottom
};

// A figure for a slide: pictures of one shape side by side on white, each under its label, and one colour bar.
class PictureStrip {
 public:
  static constexpr std::size_t max_pictures = 12;
  static constexpr int picture_side = 600;

  // Its longer side becomes picture_side.
  void add(const Image& picture, std::string label);
  std::size_t size() const { return pictures_.size(); }
  Image compose(const ColourBar& bar) const;

 private:
  std::vector<std::pair<Image, std::string>> pictures_;
};

}  // namespace rotor::render
