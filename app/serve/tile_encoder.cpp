#include "app/serve/tile_encoder.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace rotor::app::serve {
namespace {

int changed_rows(const render::Image& before, const render::Image& after, render::PixelBox box) {
  int rows = 0;
  for (int y = box.top; y < box.top + box.height; ++y) {
    if (std::memcmp(&before.at(box.left, y), &after.at(box.left, y), box.width * sizeof(render::Rgb)) != 0) ++rows;
  }
  return rows;
}

}  // namespace

void TileEncoder::cut_into_tiles() {
  tiles_.clear();
  for (int top = 0; top < frame_.height; top += tile_height) {
    for (int left = 0; left < frame_.width; left += tile_width)
      tiles_.push_back(
          {{left, top, std::min(tile_width, frame_.width - left), std::min(tile_height, frame_.height - top)}});
  }
  picture_ = {wire_numbers({frame_.width, frame_.height})};
  picture_.tiles.resize(tiles_.size());
}

void TileEncoder::encode(std::size_t tile, std::optional<double> blurred_at) {
  const render::PixelBox box = tiles_[tile].box;
  const std::string jpeg = jpeg_.encode(frame_, box, blurred_at ? moving_quality : render::JpegEncoder::sharp_quality);
  picture_.tiles[tile] =
      std::make_shared<const std::string>(wire_numbers({box.left, box.top, static_cast<int>(jpeg.size())}) + jpeg);
  tiles_[tile].blurred_at = blurred_at;
}

bool TileEncoder::add(render::Image frame, double now) {
  const render::Image before = std::exchange(frame_, std::move(frame));
  const bool is_resized = before.width != frame_.width || before.height != frame_.height;
  if (is_resized) cut_into_tiles();
  bool changed = false;
  for (std::size_t tile = 0; tile < tiles_.size(); ++tile) {
    const int rows = is_resized ? tile_height : changed_rows(before, frame_, tiles_[tile].box);
    if (rows == 0) continue;
    // A figure that ticks over, or a button under the pointer, must not blur the text around it.
    const bool stays_sharp = !tiles_[tile].blurred_at && rows < tile_height / 4;
    encode(tile, stays_sharp ? std::nullopt : std::optional(now));
    changed = true;
  }
  return changed;
}

bool TileEncoder::sharpen(double now) {
  constexpr int most_at_once = 4;
  int done = 0;
  for (std::size_t tile = 0; tile < tiles_.size() && done < most_at_once; ++tile) {
    if (now - tiles_[tile].blurred_at.value_or(now) < still_seconds) continue;
    encode(tile, std::nullopt);
    ++done;
  }
  return done > 0;
}

bool TileEncoder::is_sharp() const {
  return std::ranges::none_of(tiles_, [](const Tile& tile) { return tile.blurred_at.has_value(); });
}

}  // namespace rotor::app::serve
