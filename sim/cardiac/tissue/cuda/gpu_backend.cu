#include "sim/cardiac/tissue/backend.hpp"
#include "sim/cardiac/tissue/cuda/roofline_kernels.cuh"
#include "sim/gpu/stream.hpp"

// All work goes to the calling thread's own stream.
namespace rotor::cardiac {
namespace {

constexpr int threads = 128, reduction_blocks = 512;

template <class Job>
__global__ void run_job(Job job, Area area) {
  const int x = area.left + int(blockIdx.x * threads + threadIdx.x);
  if (x >= area.right) return;
  for (int y = area.top + int(blockIdx.y); y < area.bottom; y += int(gridDim.y)) job(x, y);
}

// Adds in a fixed order, so the result is the same every time.
template <class Job>
__global__ void reduce_job(Job job, Area area, Reduction* partial) {
  Reduction mine;
  for (int y = area.top + int(blockIdx.x); y < area.bottom; y += reduction_blocks) {
    for (int x = area.left + int(threadIdx.x); x < area.right; x += threads) mine.add(job(x, y));
  }
  __shared__ double sums[threads], maxima[threads];
  for (int half = threads / 2; half > 0; half /= 2) {
    sums[threadIdx.x] = mine.sum;
    maxima[threadIdx.x] = mine.max;
    __syncthreads();
    if (int(threadIdx.x) < half) mine.add({sums[threadIdx.x + half], maxima[threadIdx.x + half]});
    __syncthreads();
  }
  if (threadIdx.x == 0) partial[blockIdx.x] = mine;
}

template <class... Parameters, class... Arguments>
void queue(void (*kernel)(Parameters...), dim3 blocks, int block_threads, const Arguments&... arguments) {
  kernel<<<blocks, block_threads, 0, cudaStreamPerThread>>>(arguments...);
  ROTOR_CUDA(cudaGetLastError());
}

class EventTimer final : public Timer {
 public:
  void start() override { start_.record(cudaStreamPerThread); }
  void stop() override { stop_.record(cudaStreamPerThread); }
  double seconds() const override {
    stop_.wait();
    return stop_.seconds_since(start_);
  }

 private:
  gpu::Event start_, stop_;
};

class GpuBackend final : public Backend {
 public:
  GpuBackend() : Backend({"GPU", "GPU", false, 2'000'000'000}) {}

  std::string hardware() const override { return gpu::device().name; }
  std::string unavailable_reason() const override { return gpu::device().unavailable_reason; }
  std::size_t free_memory() const override { return gpu::free_memory(); }

  Allocation allocate(std::size_t bytes) const override {
    gpu::require_device("a tissue on the GPU");
    void* memory = nullptr;
    ROTOR_CUDA(cudaMalloc(&memory, bytes));
    Allocation allocation(memory, [](void* old) { cudaFree(old); });
    ROTOR_CUDA(cudaMemsetAsync(memory, 0, bytes, cudaStreamPerThread));
    return allocation;
  }

  void copy(void* to, const void* from, std::size_t bytes) const override {
    ROTOR_CUDA(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, cudaStreamPerThread));
    wait();
  }

  void run(const CellJob& any, Area area) const override {
    const dim3 blocks(divide_up(area.right - area.left, threads), std::min(area.bottom - area.top, 1024));
    std::visit([&]<class Job>(const Job& job) { queue(run_job<Job>, blocks, threads, job, area); }, any);
  }

  Reduction reduce(const ReductionJob& any, Area area, Memory& scratch) const override {
    std::array<Reduction, reduction_blocks> partial;
    auto* const there = scratch.reserve<Reduction>(*this, partial.size());
    std::visit([&]<class Job>(const Job& job) { queue(reduce_job<Job>, reduction_blocks, threads, job, area, there); },
               any);
    copy(partial.data(), there, sizeof partial);
    Reduction total;
    for (const Reduction& part : partial) total.add(part);
    return total;
  }

  void wait() const override { ROTOR_CUDA(cudaStreamSynchronize(cudaStreamPerThread)); }
  std::unique_ptr<Timer> make_timer() const override { return std::make_unique<EventTimer>(); }

  Workload arithmetic_workload(Precision precision) const override {
    return [precision, sink = std::make_shared<Memory>(*this, sizeof(double))] {
      with_real(precision, [&]<class Real>(Real) {
        queue(roofline::multiply_add<Real>, roofline::blocks(), roofline::threads, sink->as<Real>());
      });
      return 2.0 * roofline::blocks() * roofline::threads * roofline::chains * roofline::rounds;
    };
  }

  Workload copy_workload(std::size_t working_set) const override {
    const std::size_t half = std::max<std::size_t>(working_set / 2 / 128, 1) * 128;
    const int repeats = static_cast<int>(std::clamp<std::size_t>(2'000'000'000 / half, 1, 10'000));
    return [=, from = std::make_shared<Memory>(*this, half), to = std::make_shared<Memory>(*this, half)] {
      queue(roofline::copy, roofline::blocks(), roofline::threads, to->as<uint4>(), from->as<uint4>(),
            half / sizeof(uint4), repeats);
      return 2.0 * static_cast<double>(half) * repeats;
    };
  }
};

}  // namespace

const Backend& gpu_backend() {
  static const GpuBackend backend;
  return backend;
}

}  // namespace rotor::cardiac
