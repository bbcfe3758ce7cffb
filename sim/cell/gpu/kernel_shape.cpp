#include "sim/cell/gpu/kernel_shape.hpp"

#include <algorithm>

#include "sim/cell/kernels/voxel.hpp"

namespace rotor::cell {
namespace {

constexpr int lanes = 32, row_bytes = 16;  // a thread loads this much of a row at once

int divide_up(int total, int part) { return (total + part - 1) / part; }

// The cells of a tile that are still right after so many steps.
std::array<int, 2> stored_part(const KernelShape& shape, int steps, int bytes_per_value) {
  const int columns = row_bytes / bytes_per_value;
  return {(lanes - 2 * divide_up(steps, columns)) * columns, shape.rows * shape.threads / lanes - 2 * steps};
}

}  // namespace

std::array<unsigned, 2> KernelShape::grid(int n, int launch_steps, int bytes_per_value) const {
  const auto [width, height] = is_tiled() ? stored_part(*this, launch_steps, bytes_per_value) : std::array{threads, 1};
  return {static_cast<unsigned>(divide_up(n, width)), static_cast<unsigned>(divide_up(n, height))};
}

// The fastest of those tried on an H100. About half of a thread's registers hold cells. Two small blocks compute while
// each other loads, and one large block spends less on its halo.
KernelShape choose_shape(const Computation& update, int bytes_per_value) {
  constexpr std::size_t most_tiled_operations = 120;  // beyond, memory is no longer the limit
  const int states = static_cast<int>(update.outputs.size());
  const bool single = bytes_per_value == 4;
  if (update.order.size() <= most_tiled_operations) {
    if (states <= 2) return single ? KernelShape{5, 384, 2, 8} : KernelShape{8, 256, 2, 4};
    if (states == 3) return single ? KernelShape{4, 640, 1, 8} : KernelShape{5, 512, 1, 4};
    if (states == 4 && single) return {3, 384, 2, 4};
  }
  const int registers = 20 + 5 * states * bytes_per_value / 8;
  return {.threads = 128, .blocks = std::clamp(512 / registers, 1, 8)};
}

unsigned VolumeShape::grid(int segments) const { return divide_up(segments, threads * cells / segment_cells); }

// Cells side by side share most of their neighbours, if the registers can hold their states.
VolumeShape choose_volume_shape(const Computation& update, int bytes_per_value) {
  constexpr std::size_t most_grouped_states = 4, most_paired_states = 20;
  if (update.outputs.size() <= most_grouped_states) return {row_bytes / bytes_per_value, 128, 4};
  if (bytes_per_value == 4 && update.outputs.size() <= most_paired_states) return {2, 128, 4};
  return {1, 128, std::max(choose_shape(update, bytes_per_value).blocks - 1, 1)};
}

void check_shape(const KernelShape& shape, int bytes_per_value) {
  if (shape.threads < lanes || shape.threads > 768 || shape.threads % lanes != 0)
    refuse("a block has 32 to 768 threads, in whole warps, not {}", shape.threads);
  if (shape.rows < 0 || shape.rows > 32) refuse("a thread holds 0 to 32 rows, not {}", shape.rows);
  if (shape.blocks < 1 || shape.blocks > 2048 / shape.threads)
    refuse("{} blocks of {} threads do not fit a multiprocessor", shape.blocks, shape.threads);
  const auto is_left = [&] {
    const auto [width, height] = stored_part(shape, shape.steps, bytes_per_value);
    return width > 0 && height > 0;
  };
  if (shape.steps < 1 || shape.steps > 64 || (shape.is_tiled() ? !is_left() : shape.steps != 1))
    refuse("a kernel of this shape cannot take {} steps a launch", shape.steps);
}

}  // namespace rotor::cell
