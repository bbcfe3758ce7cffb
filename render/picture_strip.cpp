#include "render/picture_strip.hpp"

#include <algorithm>

#include "render/text_painter.hpp"

namespace rotor::render {
namespace {

constexpr Rgb paper{255, 255, 255}, ink{20, 24, 32};
constexpr int strip_gap = 24, label_size = 56, label_height = 76, tick_size = 48, bar_width = 40;
constexpr int max_in_one_row = 5;

// With the top of its colours at (left, top).
void draw_bar(Image& image, const ColourBar& bar, int left, int top, int height) {
  for (int y = 0; y < height; ++y) {
    const Rgb colour = bar.colours->at(1 - static_cast<float>(y) / static_cast<float>(height - 1));
    std::fill_n(&image.at(left, top + y), bar_width, colour);
  }
  TextPainter(label_size).write(image, bar.symbol, left, top - (label_height - label_size), ink);
  const TextPainter ticks(tick_size);
  constexpr int digit_height = 3 * tick_size / 4;
  for (int tick = 0; tick < 3; ++tick)
    ticks.write(image, bar.ticks[tick], left + bar_width + 12, top + height - tick * (height - digit_height) / 2, ink);
}

}  // namespace

void PictureStrip::add(const Image& picture, std::string label) {
  const int longer = std::max(picture.width, picture.height);
  const auto scaled = [&](int side) { return std::max(side * picture_side / longer, 1); };
  pictures_.emplace_back(resized(picture, scaled(picture.width), scaled(picture.height)), std::move(label));
}

Image PictureStrip::compose(const ColourBar& bar) const {
  const int count = static_cast<int>(size()), rows = count > max_in_one_row ? 2 : 1,
            columns = (count + rows - 1) / rows;
  const int height = std::max(pictures_.at(0).first.height, 4 * tick_size);
  const int column_pitch = picture_side + strip_gap, row_pitch = label_height + height + strip_gap;
  const TextPainter labels(label_size);
  int bar_room = labels.width_of(bar.symbol);
  for (const std::string& tick : bar.ticks)
    bar_room = std::max(bar_room, bar_width + 12 + TextPainter(tick_size).width_of(tick));

  Image image{2 * strip_gap + columns * column_pitch + bar_room, strip_gap + rows * row_pitch};
  image.pixels.assign(static_cast<std::size_t>(image.width) * image.height, paper);
  for (int at = 0; at < count; ++at) {
    const auto& [picture, label] = pictures_[at];
    const int middle = strip_gap + at % columns * column_pitch + picture_side / 2;
    const int top = strip_gap + at / columns * row_pitch;
    labels.write(image, label, middle - labels.width_of(label) / 2, top + label_size, ink);
    for (int y = 0; y < std::min(picture.height, height); ++y)
      std::copy_n(&picture.at(0, y), picture.width, &image.at(middle - picture.width / 2, top + label_height + y));
  }
  draw_bar(image, bar, strip_gap + columns * column_pitch, strip_gap + label_height, height);
  return image;
}

}  // namespace rotor::render
