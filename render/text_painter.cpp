#include "render/text_painter.hpp"

#include <freetype/freetype.h>
#include <simdutf.h>

#include <cmath>
#include <stdexcept>

#include "support/embedded.hpp"

namespace rotor::render {
namespace {

// Calls visit(glyph, its place along the line), and returns the line's width.
template <class Visit>
int for_each_glyph(FT_Face face, std::string_view text, Visit visit) {
  std::u32string characters(text.size(), 0);
  characters.resize(simdutf::convert_utf8_to_utf32(text.data(), text.size(), characters.data()));
  FT_Pos pen = 0;  // in 64ths of a pixel
  for (const char32_t character : characters) {
    if (FT_Load_Char(face, character, FT_LOAD_RENDER) != 0) continue;
    visit(*face->glyph, static_cast<int>(pen / 64));
    pen += face->glyph->advance.x;
  }
  return static_cast<int>(pen / 64);
}

}  // namespace

TextPainter::TextPainter(int pixel_size) : library_(nullptr, FT_Done_FreeType) {
  FT_Library library = nullptr;
  if (FT_Init_FreeType(&library) == 0) library_.reset(library);
  const std::string_view font = embedded("fonts/Inter-SemiBold.ttf");
  if (FT_New_Memory_Face(library, reinterpret_cast<const FT_Byte*>(font.data()), std::ssize(font), 0, &face_) != 0 ||
      FT_Set_Pixel_Sizes(face_, 0, pixel_size) != 0)
    throw std::runtime_error("FreeType cannot read the built-in font");
}

int TextPainter::width_of(std::string_view text) const {
  return for_each_glyph(face_, text, [](const FT_GlyphSlotRec&, int) {});
}

void TextPainter::write(Image& image, std::string_view text, int left, int baseline, Rgb colour) const {
  for_each_glyph(face_, text, [&](const FT_GlyphSlotRec& glyph, int pen) {
    for (int row = 0; std::cmp_less(row, glyph.bitmap.rows); ++row) {
      for (int column = 0; std::cmp_less(column, glyph.bitmap.width); ++column) {
        const int x = left + pen + glyph.bitmap_left + column, y = baseline - glyph.bitmap_top + row;
        if (x < 0 || y < 0 || x >= image.width || y >= image.height) continue;
        const double cover = glyph.bitmap.buffer[row * glyph.bitmap.pitch + column] / 255.0;
        Rgb& pixel = image.at(x, y);
        for (std::size_t channel = 0; channel < pixel.size(); ++channel)
          pixel[channel] = static_cast<std::uint8_t>(std::lround(std::lerp(pixel[channel], colour[channel], cover)));
      }
    }
  });
}

}  // namespace rotor::render
