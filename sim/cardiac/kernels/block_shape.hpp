#pragma once

#include <array>

#include "sim/cardiac/kernels/setup.hpp"

namespace rotor::cardiac {

// Threads in a block, for the kernels that have a thread for each cell.
struct BlockShape {
  static constexpr int max_threads = 1024;

  int width = 64;
  int height = 4;

  // Both throw InputError for a shape that cannot be launched.
  static BlockShape parse(std::string_view text);  // "32x8"
  static BlockShape of(const Setup& setup);
  Setup applied_to(const Setup& setup) const;

  bool operator==(const BlockShape&) const = default;
};

std::string name_of(BlockShape block);

inline constexpr std::array block_widths{4, 8, 16, 32, 64, 128, 256};
inline constexpr std::array block_heights{1, 2, 4, 8, 16, 32};

inline constexpr ShapeOptions block_options{
    "Block width and height",
    "block width (across) and height (down)",
    {"a block's width", BlockShape{}.width, 1, BlockShape::max_threads,
     KernelOption::Control::field, "Block width", "Threads along a row", block_widths},
    {"a block's height", BlockShape{}.height, 1, BlockShape::max_threads,
     KernelOption::Control::field, "Block height", "Rows in a block", block_heights},
    BlockShape::max_threads};

}  // namespace rotor::cardiac
