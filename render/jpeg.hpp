#pragma once

#include <memory>

#include "render/image.hpp"

namespace rotor::render {

struct PixelBox {
  int left, top, width, height;
};

// Use each from one thread.
class JpegEncoder {
 public:
  // At this quality colours keep their full resolution, so that small coloured text stays crisp.
  static constexpr int sharp_quality = 96;

  JpegEncoder();
  // The quality goes from 1 to 100.
  std::string encode(const Image& image, PixelBox part, int quality);

 private:
  std::unique_ptr<void, void (*)(void*)> handle_;
};

}  // namespace rotor::render
