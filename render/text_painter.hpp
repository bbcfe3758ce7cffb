#pragma once

#include <memory>
#include <string_view>

#include "render/image.hpp"

// NOLINTBEGIN(readability-identifier-naming): FreeType's
struct FT_LibraryRec_;
struct FT_FaceRec_;
// NOLINTEND(readability-identifier-naming)

namespace rotor::render {

// Writes on an image in the window's font, with no OpenGL.
class TextPainter {
 public:
  explicit TextPainter(int pixel_size);

  int width_of(std::string_view text) const;
  // What lies beyond the image is left out.
  void write(Image& image, std::string_view text, int left, int baseline, Rgb colour) const;

 private:
  std::unique_ptr<FT_LibraryRec_, int (*)(FT_LibraryRec_*)> library_;
  FT_FaceRec_* face_ = nullptr;  // goes with the library
};

}  // namespace rotor::render
