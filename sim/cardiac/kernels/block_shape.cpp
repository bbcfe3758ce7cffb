#include "sim/cardiac/kernels/block_shape.hpp"

#include <charconv>

namespace rotor::cardiac {
namespace {

bool parse_whole(std::string_view text, int& value) {
  const char* const last = std::to_address(text.end());
  const auto [end, error] = std::from_chars(std::to_address(text.begin()), last, value);
  return error == std::errc() && end == last;
}

BlockShape checked(BlockShape block) {
  if (block.width < 1 || block.height < 1 ||
      block.width > BlockShape::max_threads / block.height) {
    refuse(
        "block {} is not legal: each side must be at least 1, with at most {} threads "
        "in all",
        name_of(block), BlockShape::max_threads);
  }
  return block;
}

}  // namespace

std::string name_of(BlockShape block) {
  return fmt::format("{}x{}", block.width, block.height);
}

BlockShape BlockShape::parse(std::string_view text) {
  BlockShape block;
  const std::size_t cross = text.find_first_of("xX");
  if (cross == std::string_view::npos ||
      !parse_whole(text.substr(0, cross), block.width) ||
      !parse_whole(text.substr(cross + 1), block.height)) {
    refuse("a block shape is written WxH, such as 32x8, not '{}'", text);
  }
  return checked(block);
}

BlockShape BlockShape::of(const Setup& setup) {
  return checked({setup.get(block_options.across), setup.get(block_options.down)});
}

Setup BlockShape::applied_to(const Setup& setup) const {
  checked(*this);
  return setup.with(block_options.across, width).with(block_options.down, height);
}

}  // namespace rotor::cardiac
