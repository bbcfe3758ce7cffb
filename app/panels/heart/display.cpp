#include "app/panels/heart/display.hpp"

namespace rotor::app::heart {
namespace {

render::Texture texture_for(const Display::Format& format) {
  const glm::ivec3 sides = format.sides();
  if (format.volume) return {sides, render::Texture::Format::rgba};
  return {sides.x, sides.y, render::Texture::Format::float_pair};
}

}  // namespace

glm::ivec3 Display::Format::sides() const {
  const cardiac::Extent cells = volume.value_or(cardiac::Extent{n, n});
  return (glm::ivec3(cells.x, cells.y, cells.z) + stride - 1) / stride;
}

Display::Picture::Picture(Format wanted) : format(wanted), texture(texture_for(wanted)) {
  const std::size_t count = static_cast<std::size_t>(texture.width()) * texture.height() * texture.sides().z;
  if (format.shared) {
    shared.emplace(texture);
  } else if (format.volume) {
    volume_texels.resize(count);
  } else {
    texels.resize(count);
  }
}

cardiac::Canvas Display::lend(Format format) {
  if (!lent_ || lent_->format != format) {
    lent_.reset();
    lent_ = std::make_unique<Picture>(format);
  }
  return {format.n,
          format.stride,
          lent_->shared ? lent_->shared->lend() : 0,
          lent_->texels.data(),
          format.volume,
          lent_->volume_texels.data()};
}

void Display::take_back(bool drawn) {
  if (!lent_) return;
  if (lent_->shared) lent_->shared->reclaim();
  if (!drawn) return;
  if (!lent_->texels.empty()) lent_->texture.upload(lent_->texels.data());
  if (!lent_->volume_texels.empty()) lent_->texture.upload(lent_->volume_texels.data());
  static long long editions = 0;
  lent_->edition = ++editions;
  std::swap(shown_, lent_);
}

}  // namespace rotor::app::heart
