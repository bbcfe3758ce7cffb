#pragma once

#include "sim/gpu/device.hpp"

// Loops that reach a card's ceilings.
namespace rotor::cardiac::roofline {

inline constexpr int threads = 256, chains = 8, rounds = 8192;

// Enough to fill the card.
inline int blocks() { return gpu::device().multiprocessors * gpu::device().threads_per_multiprocessor / threads; }

template <class Real>
__global__ void multiply_add(Real* sink) {
  Real values[chains];
  for (int i = 0; i < chains; ++i) values[i] = Real(threadIdx.x + i);
#pragma unroll 32
  for (int round = 0; round < rounds; ++round) {
    for (Real& value : values) value = fma(value, value, Real(0.25));
  }
  Real sum = 0;
  for (const Real value : values) sum += value;
  if (sum == 0) *sink = sum;  // never, but the compiler cannot know
}

// Past the first-level cache, which one step of a kernel cannot leave to the next.
static __global__ void copy(uint4* to, const uint4* from, std::size_t count, int repeats) {
  const std::size_t stride = std::size_t{gridDim.x} * threads;
  for (int repeat = 0; repeat < repeats; ++repeat) {
#pragma unroll 4
    for (std::size_t i = std::size_t{blockIdx.x} * threads + threadIdx.x; i < count; i += stride)
      __stcg(to + i, __ldcg(from + i));
  }
}

}  // namespace rotor::cardiac::roofline
