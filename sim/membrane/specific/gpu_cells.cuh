#pragma once

#include <algorithm>

#include "sim/gpu/buffer.hpp"
#include "sim/gpu/stream.hpp"
#include "sim/membrane/specific/cell.hpp"

namespace rotor::membrane {

constexpr unsigned block_size = 512;
constexpr unsigned warp_size = 32;

__device__ inline StepTotals sum_over_warp(StepTotals totals) {
  for (int distance = warp_size / 2; distance > 0; distance /= 2) {
    const auto fetch = [&](auto value) { return __shfl_xor_sync(0xFFFFFFFF, value, distance); };
    StepTotals other{fetch(totals.objects), fetch(totals.active), {}, fetch(totals.first)};
    for (int channel = 0; channel < StepTotals::channels; ++channel)
      other.moved[channel] = fetch(totals.moved[channel]);
    totals.add(other);
  }
  return totals;
}

// A thread a cell, in a grid that just fills the GPU. Each block writes its totals straight to host memory, so a step
// is one launch with no atomics and no copy.
template <class Rules, bool Writes>
__global__ void __launch_bounds__(block_size) step_kernel(Rules rules, Broadcast broadcast, BasicCell<Writes> cell,
                                                          std::uint32_t count, StepTotals* partial_totals) {
  StepTotals totals;
  for (std::uint32_t i = blockIdx.x * block_size + threadIdx.x; i < count; i += gridDim.x * block_size) {
    cell.index = i;
    step_cell(rules, broadcast, cell, count, totals);
  }
  constexpr unsigned warps = block_size / warp_size;
  __shared__ std::int64_t storage[warps * sizeof(StepTotals) / sizeof(std::int64_t)];
  auto* by_warp = reinterpret_cast<StepTotals*>(storage);
  totals = sum_over_warp(totals);
  if (threadIdx.x % warp_size == 0) by_warp[threadIdx.x / warp_size] = totals;
  __syncthreads();
  if (threadIdx.x >= warp_size) return;
  totals = sum_over_warp(threadIdx.x < warps ? by_warp[threadIdx.x] : StepTotals());
  if (threadIdx.x == 0) partial_totals[blockIdx.x] = totals;
}

template <class Rules>
__global__ void map_kernel(Rules rules, MapWindow window, CellView cells, std::uint32_t count, std::uint32_t unmarked,
                           MapValue* values) {
  const int pixel = static_cast<int>(blockIdx.x * block_size + threadIdx.x);
  if (pixel < window.width * window.height) values[pixel] = map_cells(rules, window, pixel, cells, count, unmarked);
}

template <class Rules>
class GpuCells final : public Cells {
 public:
  GpuCells(const Rules& rules, std::span<const Word> tables, std::size_t capacity)
      : rules_(rules), stride_(plane_stride(capacity)), tables_(tables.size()), planes_(stride_ * rules.planes()) {
    tables_.upload(tables, stream_);
    rules_.tables = tables_.data();
    int resident = 0;
    ROTOR_CUDA(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, step_kernel<Rules, true>, block_size, 0));
    max_blocks_ = resident * gpu::device().multiprocessors;
    void* partial_totals = nullptr;
    ROTOR_CUDA(cudaMallocHost(&partial_totals, max_blocks_ * sizeof(StepTotals)));
    partial_totals_.reset(static_cast<StepTotals*>(partial_totals));
  }

  void write_first(std::span<const Word> words) override {
    copy_cell(planes_.data(), stride_, words.data(), 1, cudaMemcpyHostToDevice);
  }

  std::vector<Word> read(std::uint32_t index) const override {
    std::vector<Word> words(rules_.planes());
    copy_cell(words.data(), 1, planes_.data() + index, stride_, cudaMemcpyDeviceToHost);
    return words;
  }

  StepTotals step(std::uint32_t count, const Broadcast& broadcast, bool commit) override {
    const unsigned blocks = std::min(max_blocks_, (count + block_size - 1) / block_size);
    if (commit) {
      step_kernel<<<blocks, block_size, 0, stream_>>>(rules_, broadcast, Cell{planes_.data(), stride_}, count,
                                                      partial_totals_.get());
    } else {
      step_kernel<<<blocks, block_size, 0, stream_>>>(rules_, broadcast, view(), count, partial_totals_.get());
    }
    ROTOR_CUDA(cudaGetLastError());
    stream_.wait();
    StepTotals total;
    for (unsigned block = 0; block < blocks; ++block) total.add(partial_totals_.get()[block]);
    return total;
  }

  std::vector<MapValue> map(const MapWindow& window, std::uint32_t count, std::uint32_t unmarked) const override {
    std::vector<MapValue> values(static_cast<std::size_t>(window.width) * window.height);
    const gpu::Buffer<MapValue> on_device(values.size());
    map_kernel<<<values.size() / block_size + 1, block_size, 0, stream_>>>(rules_, window, view(), count, unmarked,
                                                                           on_device.data());
    ROTOR_CUDA(cudaGetLastError());
    on_device.download(values, stream_);
    return values;
  }

 private:
  CellView view() const { return {planes_.data(), stride_}; }

  // One pitched copy, or a word at a time where the planes lie further apart than a pitch can say.
  void copy_cell(Word* to, std::size_t to_stride, const Word* from, std::size_t from_stride,
                 cudaMemcpyKind kind) const {
    const bool pitched = stride_ * sizeof(Word) <= INT32_MAX;
    const int rows = pitched ? rules_.planes() : 1;
    for (int plane = 0; plane < rules_.planes(); plane += rows) {
      ROTOR_CUDA(cudaMemcpy2DAsync(to + plane * to_stride, (pitched ? to_stride : 1) * sizeof(Word),
                                   from + plane * from_stride, (pitched ? from_stride : 1) * sizeof(Word), sizeof(Word),
                                   rows, kind, stream_));
    }
    stream_.wait();
  }

  Rules rules_;
  std::size_t stride_;
  unsigned max_blocks_ = 0;
  gpu::Stream stream_;
  gpu::Buffer<Word> tables_;
  gpu::Buffer<Word> planes_;
  std::unique_ptr<StepTotals, cudaError_t (*)(void*)> partial_totals_{nullptr, cudaFreeHost};
};

template <class Rules>
std::unique_ptr<Cells> make_gpu_cells(const Rules& rules, std::span<const Word> tables, std::size_t capacity) {
  return std::make_unique<GpuCells<Rules>>(rules, tables, capacity);
}

}  // namespace rotor::membrane
