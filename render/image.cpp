#include "render/image.hpp"

#include <png.h>
#include <zlib.h>

#include <stdexcept>

namespace rotor::render {
namespace {

std::string big_endian(std::uint32_t value) {
  return {static_cast<char>(value >> 24), static_cast<char>(value >> 16), static_cast<char>(value >> 8),
          static_cast<char>(value)};
}

std::string text_chunk(const std::string& key, const std::string& text) {
  constexpr int empty_fields = 5;  // ends the key; no compression, language or translated key
  const std::string body = "iTXt" + key + std::string(empty_fields, '\0') + text;
  return big_endian(body.size() - 4) + body +
         big_endian(crc32(0, reinterpret_cast<const Bytef*>(body.data()), body.size()));
}

}  // namespace

std::string encode_png(const Image& image, const ImageNotes& notes) {
  png_image header{.version = PNG_IMAGE_VERSION,
                   .width = static_cast<png_uint_32>(image.width),
                   .height = static_cast<png_uint_32>(image.height),
                   .format = PNG_FORMAT_RGB};
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(header);
  std::string png(size, '\0');
  if (png_image_write_to_memory(&header, png.data(), &size, 0, image.pixels.data(), 0, nullptr) == 0) {
    throw std::runtime_error(std::string("cannot encode a PNG: ") + header.message);
  }
  png.resize(size);
  constexpr int after_header = 33;
  std::string chunks;
  for (const auto& [key, text] : notes) chunks += text_chunk(key, text);
  return png.insert(after_header, chunks);
}

}  // namespace rotor::render
