#include "render/image.hpp"

#include <png.h>
#include <zlib.h>

#include <algorithm>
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

Image resized(const Image& image, int width, int height) {
  const auto covered = [](std::int64_t at, int from_side, int to_side) {
    const auto first = static_cast<int>(at * from_side / to_side);
    return std::pair(first, std::max(static_cast<int>((at + 1) * from_side / to_side), first + 1));
  };
  Image result{width, height};
  result.pixels.reserve(static_cast<std::size_t>(width) * height);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      const auto [left, right] = covered(x, image.width, width);
      const auto [top, bottom] = covered(y, image.height, height);
      Rgb& mean = result.pixels.emplace_back();
      for (std::size_t channel = 0; channel < mean.size(); ++channel) {
        int sum = 0;
        for (int row = top; row < bottom; ++row) {
          for (int column = left; column < right; ++column) sum += image.at(column, row)[channel];
        }
        mean[channel] = static_cast<std::uint8_t>(sum / ((right - left) * (bottom - top)));
      }
    }
  }
  return result;
}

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
