#include <cooperative_groups.h>

#include <cassert>
#include <cmath>
#include <cstdint>
#include <cstdio>

#include "tests/sim/emulator/cuda/samples.hpp"

namespace rotor::emulator {

#define ANYWHERE __host__ __device__

ANYWHERE void double_maths(const double* in, int thread, double* out) {
  const double x = in[thread], y = in[thread ^ 1], size = fabs(x);
  for (const double value :
       {sin(x),      cos(x * 1e9), tan(x),      exp(x),       log(size),      pow(size, y), tanh(x),
        sqrt(size),  cbrt(x),      atan2(x, y), erf(x),       fmod(x, y),     round(x),     expm1(x),
        log1p(size), hypot(x, y),  asin(x / 5), lgamma(size), copysign(x, y), floor(x),     fmin(x, y),
        x / y,       exp2(x),      log10(size), sinh(x)}) {
    *out++ = value;
  }
}

ANYWHERE void float_maths(const double* in, int thread, double* out) {
  const float x = float(in[thread]), y = float(in[thread ^ 1]), size = fabsf(x);
  for (const float value :
       {sinf(x), cosf(x * 1e9F), expf(x), logf(size), powf(size, y), tanhf(x), sqrtf(size), cbrtf(x), atan2f(x, y),
        erff(x), fmodf(x, y), roundf(x), ceilf(x), fmaxf(x, y), x / y, acosf(x / 5)}) {
    *out++ = value;
  }
}

ANYWHERE void integers(const double* in, int thread, double* out) {
  const auto big = std::int64_t(in[thread] * 1e15);
  const int a = int(in[thread] * 1e6), b = int(in[thread ^ 1] * 100) | 1;
  const auto small = short(a);
  const auto byte = static_cast<signed char>(a);
  for (const std::int64_t value : std::initializer_list<std::int64_t>{
           a / b, a % b, a / 7, unsigned(a) % 10, big / b, big % 1000003, big >> (thread % 60), a >> 3, abs(a),
           small / 3, std::int64_t{byte} * small, std::uint8_t(byte + 200) >> 1,
           std::int64_t(std::uint64_t(big) / 12345 % 99991), a < b ? a : b, unsigned(a) << 7 | unsigned(a) >> 25}) {
    *out++ = double(value);
  }
}

struct Pair {
  double first;
  int second[3];
};

ANYWHERE __noinline__ Pair not_inlined(Pair pair, int* calls, int pick) {
  ++*calls;
  if (pick == 0) return pair;
  return {pair.first * 2, {pair.second[pick], pick, *calls}};
}

ANYWHERE void branches(const double* in, int thread, double* out) {
  int sorted[12], calls = 0, steps = 0;
  for (int i = 0; i < 12; ++i) {
    const int value = int(in[(thread + 5 * i) % sample_threads] * 100);
    int at = i;
    for (; at > 0 && sorted[at - 1] > value; --at) sorted[at] = sorted[at - 1];
    sorted[at] = value;
  }
  for (int n = thread + 1; n != 1 && steps < 90; ++steps) n = n % 2 == 0 ? n / 2 : 3 * n + 1;
  Pair pair{in[thread], {1, 2, 3}};
  for (int i = 0; i < thread % 4; ++i) pair = not_inlined(pair, &calls, (thread + i) % 3);
  for (const double value :
       {1.0 * sorted[thread % 12], 1.0 * steps, pair.first, 1.0 * pair.second[thread % 3], 1.0 * calls}) {
    *out++ = value;
  }
}

__device__ int thread_number() { return int(blockIdx.x * blockDim.x + threadIdx.x); }
__device__ double* own(double* out) { return out + std::ptrdiff_t{thread_number()} * sample_outputs; }

__global__ void run_double_maths(const double* in, double* out) { double_maths(in, thread_number(), own(out)); }
__global__ void run_float_maths(const double* in, double* out) { float_maths(in, thread_number(), own(out)); }
__global__ void run_integers(const double* in, double* out) { integers(in, thread_number(), own(out)); }
__global__ void run_branches(const double* in, double* out) { branches(in, thread_number(), own(out)); }

__global__ void run_warps(const double* in, double* out) {
  const double x = in[thread_number()];
  double* const mine = own(out);
  mine[0] = __shfl_up_sync(~0U, x, 3);
  mine[1] = __shfl_down_sync(~0U, x, 2, 8);
  mine[2] = __shfl_xor_sync(~0U, x, 5);
  mine[3] = __popc(__ballot_sync(~0U, x > 0));
  mine[4] = __match_any_sync(~0U, threadIdx.x % 32 / 4);
  mine[5] = cooperative_groups::tiled_partition<16>(cooperative_groups::this_thread_block()).shfl(x, 1);
  mine[6] = __syncthreads_count(threadIdx.x % 3 == 0);
  mine[7] = __all_sync(~0U, threadIdx.x < 40) + 2 * __any_sync(~0U, threadIdx.x < 40);
}

void warps(const double* in, int thread, double* out) {
  const int lane = thread % 32, warp = thread % sample_threads / 32;
  out[0] = in[lane < 3 ? thread : thread - 3];
  out[1] = in[lane % 8 < 6 ? thread + 2 : thread];
  out[2] = in[thread ^ 5];
  for (int i = 0; i < 32; ++i) out[3] += in[thread - lane + i] > 0 ? 1 : 0;
  out[4] = 0xFU << (lane & ~3);
  out[5] = in[(thread & ~15) + 1];
  out[6] = sample_threads / 3.0;
  out[7] = warp == 0 ? 3 : warp == 1 ? 2 : 0;
}

__constant__ float weights[4] = {1, 2, 3.5F, 4};
__device__ int primes[4] = {2, 3, 5, 7};
__device__ int* odd_primes = &primes[1];

__device__ __noinline__ double through_any_pointer(const double* value) { return *value; }

__global__ void __launch_bounds__(sample_threads) run_memories(const double* __restrict__ in, double* out) {
  extern __shared__ double reversed[];
  __shared__ int highest;
  __shared__ double total;
  const unsigned t = threadIdx.x;
  assert(blockDim.x == sample_threads);
  if (in[0] > 1e9) printf("%u\n", t);
  if (t == 0) highest = 0, total = 0;
  reversed[blockDim.x - 1 - t] = in[thread_number()];
  __syncthreads();
  atomicMax(&highest, int(t));
  atomicAdd(&total, double(t));
  __syncthreads();
  const double2 two = reinterpret_cast<const double2*>(in)[t];
  const double local = weights[t % 4];
  reinterpret_cast<double2*>(own(out))[0] = {two.y, two.x};
  own(out)[2] = through_any_pointer(t % 3 == 0 ? reversed + t : t % 3 == 1 ? in + t : &local);
  own(out)[3] = highest + total + odd_primes[t % 3];
}

void memories(const double* in, int thread, double* out) {
  const std::ptrdiff_t t = thread % sample_threads;
  const double weight[] = {1, 2, 3.5, 4};
  out[0] = in[2 * t + 1];
  out[1] = in[2 * t];
  out[2] = t % 3 == 0 ? in[thread - t + sample_threads - 1 - t] : t % 3 == 1 ? in[t] : weight[t % 4];
  out[3] = (sample_threads - 1) * (1 + sample_threads / 2.0) + double(3 + 2 * (t % 3));
}

std::vector<Sample> samples() {
  return {{"run_double_maths", run_double_maths, double_maths, 2e-15},
          {"run_float_maths", run_float_maths, float_maths, 1e-6},
          {"run_integers", run_integers, integers, 0},
          {"run_branches", run_branches, branches, 0},
          {"run_warps", run_warps, warps, 0},
          {"run_memories", run_memories, memories, 0}};
}

}  // namespace rotor::emulator
