#pragma once

#include <array>
#include <string>
#include <string_view>

namespace rotor::cardiac {

enum class Place { host, gpu };
enum class Precision { f32, f64 };

inline const char* name_of(Precision precision) {
  return precision == Precision::f32 ? "f32" : "f64";
}
inline int bytes_of(Precision precision) { return precision == Precision::f32 ? 4 : 8; }
Precision parse_precision(std::string_view text);

// Calls action(float{}) or action(double{}).
template <class Action>
decltype(auto) with_real(Precision precision, Action&& action) {
  return precision == Precision::f32 ? action(float{}) : action(double{});
}

// Threads in a block of kernels v1 to v4.
struct BlockShape {
  int width = 64;
  int height = 4;

  static constexpr int max_threads = 1024;
  bool operator==(const BlockShape&) const = default;
};

std::string name_of(BlockShape block);
BlockShape parse_block(std::string_view text);  // "32x8"
void check_block(BlockShape block);

// The cpu kernel's counterpart of a block: it takes a strip this many bytes wide
// through this many steps at a time.
struct CacheStrip {
  int bytes = 5120;
  int depth = 12;

  static constexpr std::array widths{320, 640, 1280, 2560, 5120};
  static constexpr std::array depths{1, 2, 4, 8, 12, 16};

  bool operator==(const CacheStrip&) const = default;
};

// How the strips kernel shares a tissue out.
struct Split {
  int strips = 0;  // on GPUs; 0 takes one for each GPU, or four on a single one
  int places =
      0;  // GPUs, or parts of one, that they run on; 0 takes one for each strip
  double cpu_share = 0;  // of the rows, which make one more strip
  bool apart =
      false;  // neighbouring parts of one GPU copy their halos, as separate GPUs must

  static constexpr int max_strips = 16;
  static constexpr double max_cpu_share = 0.9;
  bool operator==(const Split&) const = default;
};

void check_split(const Split& split);

// How a tissue is computed, which never changes what is computed by more than rounding.
struct Setup {
  std::string kernel = "auto";
  Precision precision = Precision::f32;
  BlockShape block;
  CacheStrip strip;
  int threads = 0;  // for the cpu kernel; 0 takes all
  Split split;

  static constexpr int max_threads = 1024;
  bool operator==(const Setup&) const = default;
};

inline constexpr int min_grid_size = 3;
inline constexpr int max_grid_size = 1'000'000;
void check_grid_size(long long n);

}  // namespace rotor::cardiac
