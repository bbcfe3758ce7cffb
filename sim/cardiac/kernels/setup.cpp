#include "sim/cardiac/kernels/setup.hpp"

#include <charconv>

#include "support/error.hpp"

namespace rotor::cardiac {
namespace {

bool parse_whole(std::string_view text, int& value) {
  const char* const last = std::to_address(text.end());
  const auto [end, error] = std::from_chars(std::to_address(text.begin()), last, value);
  return error == std::errc() && end == last;
}

}  // namespace

Precision parse_precision(std::string_view text) {
  if (text != "f32" && text != "f64")
    refuse("precision must be f32 or f64, not '{}'", text);
  return text == "f32" ? Precision::f32 : Precision::f64;
}

std::string name_of(BlockShape block) {
  return fmt::format("{}x{}", block.width, block.height);
}

BlockShape parse_block(std::string_view text) {
  BlockShape block;
  const std::size_t cross = text.find_first_of("xX");
  if (cross == std::string_view::npos ||
      !parse_whole(text.substr(0, cross), block.width) ||
      !parse_whole(text.substr(cross + 1), block.height)) {
    refuse("a block shape is written WxH, such as 32x8, not '{}'", text);
  }
  check_block(block);
  return block;
}

void check_block(BlockShape block) {
  if (block.width < 1 || block.height < 1 ||
      block.width > BlockShape::max_threads / block.height) {
    refuse(
        "block {} is not legal: each side must be at least 1, with at most {} threads "
        "in all",
        name_of(block), BlockShape::max_threads);
  }
}

void check_split(const Split& split) {
  for (const auto& [what, count] :
       {std::pair{"strips", split.strips}, {"places", split.places}}) {
    if (count < 0 || count > Split::max_strips) {
      refuse("the number of {} must be from 1 to {}, not {}", what, Split::max_strips,
             count);
    }
  }
  if (!(split.cpu_share >= 0 && split.cpu_share <= Split::max_cpu_share)) {
    refuse("the CPU's share of the rows must be from 0 to {}, not {}",
           Split::max_cpu_share, split.cpu_share);
  }
}

void check_grid_size(long long n) {
  if (n < min_grid_size || n > max_grid_size) {
    refuse("the grid size must be from {} to {}, not {}", min_grid_size, max_grid_size,
           n);
  }
}

}  // namespace rotor::cardiac
