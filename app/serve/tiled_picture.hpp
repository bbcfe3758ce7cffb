#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace rotor::app::serve {

// A picture as it is sent. A message is its header and then the tiles that the viewer lacks. Pictures share the tiles
// that they have in common, and viewers share the pictures.
struct TiledPicture {
  std::string header;                                     // the width and the height
  std::vector<std::shared_ptr<const std::string>> tiles;  // each its left, its top, its JPEG's length, and that JPEG
};

// Numbers are of 32 bits and little-endian, as x86-64 has them.
inline std::string wire_numbers(std::initializer_list<int> numbers) {
  return {reinterpret_cast<const char*>(std::data(numbers)), numbers.size() * sizeof(std::int32_t)};
}

}  // namespace rotor::app::serve
