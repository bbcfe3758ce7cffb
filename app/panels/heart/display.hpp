#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "render/shared_texture.hpp"
#include "sim/cardiac/tissue/canvas.hpp"

namespace rotor::app::heart {

// Gets one simulation's field into a texture. It has two: the session fills one while the other is on the screen.
class Display {
 public:
  struct Format {
    int n = 0;
    int stride = 1;
    bool shared = false;  // kernels write the texture; otherwise it is filled from the host
    std::optional<cardiac::Extent> volume;

    // Of the texture, whose depth is 1 for a sheet.
    glm::ivec3 sides() const;
    bool operator==(const Format&) const = default;
  };

  struct Picture {
    explicit Picture(Format wanted);

    Format format;
    render::Texture texture;
    std::optional<render::SharedTexture> shared;
    std::vector<cardiac::Texel> texels;
    std::vector<cardiac::VolumeTexel> volume_texels;
    long long edition = 0;  // no two drawings have the same
  };

  cardiac::Canvas lend(Format format);
  void take_back(bool drawn);

  const Picture* shown() const { return shown_.get(); }

 private:
  std::unique_ptr<Picture> shown_;
  std::unique_ptr<Picture> lent_;
};

}  // namespace rotor::app::heart
