#include <cub/device/device_scan.cuh>

#include "sim/gpu/check.hpp"
#include "sim/membrane/generic/cuda/dense_kernels.hpp"

namespace rotor::membrane::dense {
namespace {

constexpr unsigned block_size = 256;
constexpr unsigned warp_size = 32;
constexpr unsigned all_lanes = 0xFFFFFFFF;

__device__ std::size_t thread_index() { return std::size_t{blockIdx.x} * block_size + threadIdx.x; }
__device__ unsigned lane() { return threadIdx.x % warp_size; }

template <class... Parameters, class... Arguments>
void launch(void (*kernel)(Parameters...), std::size_t threads, cudaStream_t stream, Arguments... arguments) {
  kernel<<<static_cast<unsigned>(threads / block_size + 1), block_size, 0, stream>>>(arguments...);
  ROTOR_CUDA(cudaGetLastError());
}

__device__ std::uint64_t atomic_add(std::uint64_t* total, std::uint64_t amount) {
  return atomicAdd(reinterpret_cast<unsigned long long*>(total), amount);
}

// A warp reads a row together, 16 bytes a lane and several loads at a time. Nearly all of it is zero.
template <class Visit>
__device__ void for_each_present(const Rows& rows, std::size_t row, Visit visit) {
  constexpr unsigned in_flight = 4;
  const auto* quads = reinterpret_cast<const uint4*>(rows.counts + row * rows.length);
  for (unsigned first = lane(); first < rows.length / 4; first += in_flight * warp_size) {
    uint4 loaded[in_flight];
#pragma unroll
    for (unsigned i = 0; i < in_flight; ++i) {
      const unsigned quad = first + i * warp_size;
      loaded[i] = quad < rows.length / 4 ? __ldg(quads + quad) : uint4{};
    }
#pragma unroll
    for (unsigned i = 0; i < in_flight; ++i) {
      const uint4 counts = loaded[i];
      const Symbol symbol = 4 * (first + i * warp_size);
      unsigned present = (counts.x != 0) | (counts.y != 0) << 1 | (counts.z != 0) << 2 | (counts.w != 0) << 3;
      for (; present != 0; present &= present - 1) {
        const int at = __ffs(static_cast<int>(present)) - 1;
        visit(symbol + at, at == 0 ? counts.x : at == 1 ? counts.y : at == 2 ? counts.z : counts.w);
      }
    }
  }
}

__global__ void choose_kernel(Rows rows, Tables tables, Rank* choices, std::uint64_t* report) {
  const std::size_t row = thread_index() / warp_size;
  if (row >= rows.size) return;
  const DenseEntry* entries = tables.entries + std::size_t{rows.membranes[row].kind} * rows.length;
  Rank best = none;
  bool evolves = false;
  for_each_present(rows, row, [&](Symbol symbol, std::uint32_t) {
    best = min(best, entries[symbol].exclusive);
    evolves |= entries[symbol].evolution != none;
  });
  for (int distance = warp_size / 2; distance > 0; distance /= 2) {
    best = min(best, __shfl_xor_sync(all_lanes, best, distance));
  }
  const bool applies = __any_sync(all_lanes, evolves) || best != none;
  if (lane() != 0) return;
  choices[row] = best;
  if (applies && report[AnyApplies] == 0) report[AnyApplies] = 1;
}

__global__ void want_kernel(Rows rows, std::uint32_t kind, Rank rank, const Rank* choices, std::uint64_t* offsets) {
  const std::size_t row = thread_index();
  if (row <= rows.size) offsets[row] = row < rows.size && rows.membranes[row].kind == kind && choices[row] > rank;
}

__global__ void grant_kernel(Rows rows, Rank rank, Count supply, Rank* choices, const std::uint64_t* offsets) {
  const std::size_t row = thread_index();
  if (row < rows.size && offsets[row + 1] > offsets[row] && offsets[row] < supply) choices[row] = rank;
}

__global__ void count_daughters_kernel(Rows rows, Tables tables, const Rank* choices, std::uint64_t* offsets) {
  const std::size_t row = thread_index();
  if (row > rows.size) return;
  const MembraneAction action = row == rows.size       ? MembraneAction::Dissolve
                                : choices[row] == none ? MembraneAction::Keep
                                                       : tables.rules[choices[row]].action;
  offsets[row] = std::uint64_t{action != MembraneAction::Dissolve} | std::uint64_t{action == MembraneAction::Divide}
                                                                         << 32;
}

// Where one membrane's objects go: to one row, to two if it divides, or to the skin if it dissolves.
struct Destination {
  std::uint32_t* first = nullptr;
  std::uint32_t* sibling = nullptr;
  std::uint64_t* report = nullptr;
  std::uint64_t objects = 0;

  __device__ void add_to(std::uint32_t* row, Symbol symbol, std::uint64_t count) {
    bool overflows = count > UINT32_MAX;
    if (row == nullptr) {
      overflows |= atomic_add(report + Inbox + symbol, count) > INT64_MAX;
    } else {
      overflows |= atomicAdd(row + symbol, static_cast<std::uint32_t>(count)) + count > UINT32_MAX;
      objects += count;
    }
    if (overflows) report[Overflowed] = 1;
  }

  __device__ void add(Symbol symbol, std::uint64_t count) {
    add_to(first, symbol, count);
    if (sibling != nullptr) add_to(sibling, symbol, count);
  }
};

__device__ std::uint32_t* open_row(const Rows& rows, std::size_t row, DenseMembrane membrane) {
  std::uint32_t* counts = rows.counts + row * rows.length;
  for (unsigned quad = lane(); quad < rows.length / 4; quad += warp_size) reinterpret_cast<uint4*>(counts)[quad] = {};
  if (lane() == 0) rows.membranes[row] = membrane;
  return counts;
}

__device__ std::uint64_t execute_row(const Rows& now, std::uint32_t row, const Tables& tables, Rank chosen,
                                     const std::uint64_t* offsets, const Rows& next, std::uint64_t* report) {
  const std::uint32_t kind = now.membranes[row].kind;
  const DenseRule rule = chosen == none ? DenseRule{.new_kind = kind} : tables.rules[chosen];
  Destination to{.report = report};
  if (rule.action != MembraneAction::Dissolve)
    to.first = open_row(next, offsets[row] & UINT32_MAX, {rule.new_kind, row, chosen});
  if (rule.action == MembraneAction::Divide) {
    to.sibling =
        open_row(next, (offsets[now.size] & UINT32_MAX) + (offsets[row] >> 32), {rule.sibling_kind, row, chosen});
  }
  __syncwarp();

  const DenseEntry* entries = tables.entries + std::size_t{kind} * now.length;
  for_each_present(now, row, [&](Symbol symbol, std::uint32_t held) {
    const std::uint64_t count = held - (symbol == rule.taken ? 1 : 0);
    const Rank evolution = entries[symbol].evolution;
    if (evolution == none) return to.add(symbol, count);
    for (auto i = tables.rules[evolution].first_product; i < tables.rules[evolution].end_product; ++i) {
      const Item product = tables.products[i];
      // Capped so that the product cannot wrap; anything that large overflows the row anyway.
      to.add(product.symbol, count * (product.count >> 32 != 0 ? std::uint64_t{1} << 32 : product.count));
    }
  });
  if (lane() == 0) {
    if (rule.first_product != rule.end_product) to.add_to(to.first, tables.products[rule.first_product].symbol, 1);
    if (rule.to_sibling != none) to.add_to(to.sibling, rule.to_sibling, 1);
    if (rule.to_outside != none) atomic_add(report + Inbox + rule.to_outside, 1);
  }
  return to.objects;
}

__global__ void execute_kernel(Rows now, Tables tables, const Rank* choices, const std::uint64_t* offsets, Rows next,
                               std::uint64_t* report) {
  const std::size_t row = thread_index() / warp_size;
  if (row >= now.size) return;
  std::uint64_t objects = execute_row(now, row, tables, choices[row], offsets, next, report);
  for (int distance = warp_size / 2; distance > 0; distance /= 2)
    objects += __shfl_xor_sync(all_lanes, objects, distance);
  if (lane() == 0) atomic_add(report + Objects, objects);
}

__global__ void map_kernel(Rows rows, MapWindow window, const std::uint32_t* marks, std::uint32_t unmarked,
                           MapValue* values) {
  const std::size_t pixel = thread_index() / warp_size;
  if (pixel >= static_cast<std::size_t>(window.width) * window.height) return;
  const MapValue value = map_pixel(window, static_cast<int>(pixel), rows.size, [&](std::uint32_t row) -> std::uint64_t {
    if (window.quantity == MapQuantity::Charge) return rows.membranes[row].kind % charge_kinds;
    std::uint64_t objects = 0;
    std::uint32_t mark = none;
    for_each_present(rows, row, [&](Symbol symbol, std::uint32_t count) {
      objects += count;
      if (marks != nullptr) mark = min(mark, marks[symbol]);
    });
    for (int distance = warp_size / 2; distance > 0; distance /= 2) {
      objects += __shfl_xor_sync(all_lanes, objects, distance);
      mark = min(mark, __shfl_xor_sync(all_lanes, mark, distance));
    }
    return window.quantity == MapQuantity::Objects ? objects : mark != none ? mark : unmarked;
  });
  if (lane() == 0) values[pixel] = value;
}

void prefix_sum(Scan scan, std::size_t rows, cudaStream_t stream) {
  ROTOR_CUDA(cub::DeviceScan::ExclusiveSum(scan.scratch, scan.scratch_bytes, scan.offsets, rows + 1, stream));
}

}  // namespace

std::size_t scan_scratch_bytes(std::size_t rows) {
  std::size_t bytes = 0;
  ROTOR_CUDA(cub::DeviceScan::ExclusiveSum(nullptr, bytes, static_cast<std::uint64_t*>(nullptr), rows + 1));
  return bytes;
}

void choose_locally(Rows rows, Tables tables, Rank* choices, std::uint64_t* report, cudaStream_t stream) {
  launch(choose_kernel, std::size_t{rows.size} * warp_size, stream, rows, tables, choices, report);
}

void assign_send_in(Rows rows, std::uint32_t kind, Rank rank, Count supply, Rank* choices, Scan scan,
                    cudaStream_t stream) {
  launch(want_kernel, rows.size, stream, rows, kind, rank, choices, scan.offsets);
  prefix_sum(scan, rows.size, stream);
  launch(grant_kernel, rows.size, stream, rows, rank, supply, choices, scan.offsets);
}

void place_daughters(Rows rows, Tables tables, const Rank* choices, Scan scan, cudaStream_t stream) {
  launch(count_daughters_kernel, rows.size, stream, rows, tables, choices, scan.offsets);
  prefix_sum(scan, rows.size, stream);
}

void execute(Rows now, Tables tables, const Rank* choices, const std::uint64_t* offsets, Rows next,
             std::uint64_t* report, cudaStream_t stream) {
  launch(execute_kernel, std::size_t{now.size} * warp_size, stream, now, tables, choices, offsets, next, report);
}

void draw_map(Rows rows, MapWindow window, const std::uint32_t* marks, std::uint32_t unmarked, MapValue* values,
              cudaStream_t stream) {
  const std::size_t pixels = static_cast<std::size_t>(window.width) * window.height;
  launch(map_kernel, pixels * warp_size, stream, rows, window, marks, unmarked, values);
}

}  // namespace rotor::membrane::dense
