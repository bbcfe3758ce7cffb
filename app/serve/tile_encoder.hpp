#pragma once

#include <optional>

#include "app/serve/moving_quality.hpp"
#include "app/serve/tiled_picture.hpp"
#include "render/jpeg.hpp"

namespace rotor::app::serve {

// Turns the window's frames into tiles of JPEG, and encodes only those that change. One that moves is encoded quickly,
// and once it has stood still, again and sharply.
class TileEncoder {
 public:
  static constexpr int tile_width = 320, tile_height = 224;
  static constexpr double still_seconds = 0.3;

  // Both return whether the picture has changed. `now` is in seconds, on any clock.
  bool add(render::Image frame, double now);
  // A few tiles at a time, so that the next frame does not wait.
  bool sharpen(double now);

  bool is_sharp() const;
  const TiledPicture& picture() const { return picture_; }

  int moving_quality = MovingQuality::best;

 private:
  struct Tile {
    render::PixelBox box;
    std::optional<double> blurred_at;
  };

  void cut_into_tiles();
  void encode(std::size_t tile, std::optional<double> blurred_at);

  render::JpegEncoder jpeg_;
  render::Image frame_;
  std::vector<Tile> tiles_;
  TiledPicture picture_;
};

}  // namespace rotor::app::serve
