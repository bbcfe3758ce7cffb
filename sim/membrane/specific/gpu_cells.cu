#include <algorithm>

#include "sim/gpu/buffer.hpp"
#include "sim/gpu/stream.hpp"
#include "sim/membrane/specific/cells.hpp"

namespace rotor::membrane {
namespace {

constexpr unsigned block_size = 512;
constexpr unsigned warp_size = 32;

__device__ Tally sum_over_warp(Tally tally) {
  for (int distance = warp_size / 2; distance > 0; distance /= 2) {
    const auto fetch = [&](auto value) { return __shfl_xor_sync(0xFFFFFFFF, value, distance); };
    Tally other{fetch(tally.objects), fetch(tally.active), {}, fetch(tally.first)};
    for (int channel = 0; channel < Tally::channels; ++channel) other.moved[channel] = fetch(tally.moved[channel]);
    tally.add(other);
  }
  return tally;
}

// A thread a cell, in a grid that just fills the GPU. Each block writes its tally straight to host memory, so a step
// is one launch with no atomics and no copy.
template <class Rules, bool Writes>
__global__ void __launch_bounds__(block_size)
    step_kernel(Rules rules, Offer offer, BasicCell<Writes> cell, std::uint32_t count, Tally* tallies) {
  Tally tally;
  for (std::uint32_t i = blockIdx.x * block_size + threadIdx.x; i < count; i += gridDim.x * block_size) {
    cell.index = i;
    step_cell(rules, offer, cell, count, tally);
  }
  constexpr unsigned warps = block_size / warp_size;
  __shared__ std::int64_t storage[warps * sizeof(Tally) / sizeof(std::int64_t)];
  auto* by_warp = reinterpret_cast<Tally*>(storage);
  tally = sum_over_warp(tally);
  if (threadIdx.x % warp_size == 0) by_warp[threadIdx.x / warp_size] = tally;
  __syncthreads();
  if (threadIdx.x >= warp_size) return;
  tally = sum_over_warp(threadIdx.x < warps ? by_warp[threadIdx.x] : Tally());
  if (threadIdx.x == 0) tallies[blockIdx.x] = tally;
}

template <class Rules>
__global__ void shade_kernel(Rules rules, MapWindow window, CellView cells, std::uint32_t count, std::uint32_t unmarked,
                             Shade* shades) {
  const int pixel = static_cast<int>(blockIdx.x * block_size + threadIdx.x);
  if (pixel < window.width * window.height) shades[pixel] = shade_cells(rules, window, pixel, cells, count, unmarked);
}

struct FreeHost {
  void operator()(Tally* memory) const { cudaFreeHost(memory); }
};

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
    void* tallies = nullptr;
    ROTOR_CUDA(cudaMallocHost(&tallies, max_blocks_ * sizeof(Tally)));
    tallies_.reset(static_cast<Tally*>(tallies));
  }

  void write_first(std::span<const Word> words) override {
    copy_cell(planes_.data(), stride_, words.data(), 1, cudaMemcpyHostToDevice);
  }

  std::vector<Word> read(std::uint32_t index) const override {
    std::vector<Word> words(rules_.planes());
    copy_cell(words.data(), 1, planes_.data() + index, stride_, cudaMemcpyDeviceToHost);
    return words;
  }

  Tally step(std::uint32_t count, const Offer& offer, bool commit) override {
    const unsigned blocks = std::min(max_blocks_, (count + block_size - 1) / block_size);
    if (commit) {
      step_kernel<<<blocks, block_size, 0, stream_>>>(rules_, offer, Cell{planes_.data(), stride_}, count,
                                                      tallies_.get());
    } else {
      step_kernel<<<blocks, block_size, 0, stream_>>>(rules_, offer, view(), count, tallies_.get());
    }
    ROTOR_CUDA(cudaGetLastError());
    stream_.wait();
    Tally total;
    for (unsigned block = 0; block < blocks; ++block) total.add(tallies_.get()[block]);
    return total;
  }

  std::vector<Shade> map(const MapWindow& window, std::uint32_t count, std::uint32_t unmarked) const override {
    std::vector<Shade> shades(static_cast<std::size_t>(window.width) * window.height);
    const gpu::Buffer<Shade> on_device(shades.size());
    shade_kernel<<<shades.size() / block_size + 1, block_size, 0, stream_>>>(rules_, window, view(), count, unmarked,
                                                                             on_device.data());
    ROTOR_CUDA(cudaGetLastError());
    on_device.download(shades, stream_);
    return shades;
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
  std::unique_ptr<Tally, FreeHost> tallies_;
};

}  // namespace

std::unique_ptr<Cells> make_gpu_cells(const AnyRules& rules, std::span<const Word> tables, std::size_t capacity) {
  return std::visit(
      [&](const auto& family) -> std::unique_ptr<Cells> {
        return std::make_unique<GpuCells<std::decay_t<decltype(family)>>>(family, tables, capacity);
      },
      rules);
}

}  // namespace rotor::membrane
