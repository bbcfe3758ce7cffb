#include "render/image.hpp"

#include <stb_image_write.h>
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
  std::string png;
  const auto append = [](void* to, void* bytes, int count) {
    static_cast<std::string*>(to)->append(static_cast<char*>(bytes), count);
  };
  if (stbi_write_png_to_func(append, &png, image.width, image.height, 3, image.pixels.data(), 0) == 0) {
    throw std::runtime_error("not enough memory to encode a PNG");
  }
  constexpr int after_header = 33;
  std::string chunks;
  for (const auto& [key, text] : notes) chunks += text_chunk(key, text);
  return png.insert(after_header, chunks);
}

}  // namespace rotor::render
