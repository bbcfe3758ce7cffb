#include "app/panels/heart/display.hpp"

namespace rotor::app::heart {
namespace {

int side_of(Display::Format format) { return cardiac::divide_up(format.n, format.stride); }

}  // namespace

Display::Picture::Picture(Format wanted)
    : format(wanted), texture(side_of(wanted), side_of(wanted), render::Texture::Format::float_pair) {
  if (format.shared) {
    shared.emplace(texture);
  } else {
    texels.resize(static_cast<std::size_t>(texture.width()) * texture.height());
  }
}

cardiac::Canvas Display::lend(Format format) {
  if (!lent_ || lent_->format != format) {
    lent_.reset();
    lent_ = std::make_unique<Picture>(format);
  }
  return {format.n, format.stride, lent_->shared ? lent_->shared->lend() : 0, lent_->texels.data()};
}

void Display::take_back(bool drawn) {
  if (!lent_) return;
  if (lent_->shared) lent_->shared->reclaim();
  if (!drawn) return;
  if (!lent_->shared) lent_->texture.upload(lent_->texels.data());
  std::swap(shown_, lent_);
}

}  // namespace rotor::app::heart
