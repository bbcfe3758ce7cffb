#include "sim/flow/cuda/kernels.hpp"
#include "sim/gpu/buffer.hpp"

namespace rotor::flow {
namespace {

constexpr int threads = 256;

__global__ void scale(double* to, double factor, const double* from, std::size_t count) {
  const std::size_t i = std::size_t{blockIdx.x} * threads + threadIdx.x;
  if (i < count) to[i] = factor * from[i];
}

// Without their signs, doubles are in the same order as their bits, and NaN comes last.
__device__ unsigned long long bits_of(double value) { return __double_as_longlong(value); }

template <class Real>
__global__ void compare(cardiac::Grid<Real> one, cardiac::Grid<Real> other, Difference* difference) {
  unsigned long long values = 0, largest = 0;
  const auto meet = [&](double a, double b) {
    if (bits_of(a) == bits_of(b) && !isnan(a)) return;
    ++values;
    largest = max(largest, bits_of(a - b) << 1 >> 1);
  };
  for (int x = int(threadIdx.x); x < one.n; x += threads) {
    const std::ptrdiff_t i = one.index(x, int(blockIdx.x));
    meet(one.e[i], other.e[i]);
    meet(one.r[i], other.r[i]);
  }
  if (values == 0) return;
  atomicAdd(&difference->values, values);
  atomicMax(reinterpret_cast<unsigned long long*>(&difference->largest), largest);
}

}  // namespace

void scale_on_gpu(double* to, double factor, const double* from, std::size_t count, cudaStream_t stream) {
  scale<<<(count + threads - 1) / threads, threads, 0, stream>>>(to, factor, from, count);
  ROTOR_CUDA(cudaGetLastError());
}

Difference compare_on_gpu(const cardiac::Tissue& one, const cardiac::Tissue& other) {
  gpu::Buffer<Difference> found(1);
  found.zero(cudaStreamPerThread);
  if (one.precision() == cardiac::Precision::f32) {
    compare<<<one.n(), threads, 0, cudaStreamPerThread>>>(one.grid<float>(), other.grid<float>(), found.data());
  } else {
    compare<<<one.n(), threads, 0, cudaStreamPerThread>>>(one.grid<double>(), other.grid<double>(), found.data());
  }
  ROTOR_CUDA(cudaGetLastError());
  Difference difference{};
  found.download({&difference, 1}, cudaStreamPerThread);
  return difference;
}

}  // namespace rotor::flow
