#include "sim/cardiac/cuda/run_job.hpp"
#include "sim/gpu/check.hpp"

namespace rotor::cardiac {
namespace {

constexpr int threads = 128;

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
  for (int y = area.top + int(blockIdx.x); y < area.bottom; y += tally_blocks) {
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

}  // namespace

template <class Job>
void run_on_gpu(const Job& job, Area area) {
  const dim3 blocks(divide_up(area.right - area.left, threads), std::min(area.bottom - area.top, 1024));
  run_job<<<blocks, threads, 0, cudaStreamPerThread>>>(job, area);
  ROTOR_CUDA(cudaGetLastError());
}

template <class Job>
void tally_on_gpu(const Job& job, Area area, Reduction* partial) {
  reduce_job<<<tally_blocks, threads, 0, cudaStreamPerThread>>>(job, area, partial);
  ROTOR_CUDA(cudaGetLastError());
}

#define ROTOR_JOBS_FOR(Real)                                              \
  template void run_on_gpu(const PaintJob<Real>&, Area);                  \
  template void run_on_gpu(const CountSidesJob<Real>&, Area);             \
  template void run_on_gpu(const ResampleJob<Real, float>&, Area);        \
  template void run_on_gpu(const ResampleJob<Real, double>&, Area);       \
  template void run_on_gpu(const DrawJob<Real>&, Area);                   \
  template void run_on_gpu(const ProbeJob<Real>&, Area);                  \
  template void run_on_gpu(const TipJob<Real>&, Area);                    \
  template void tally_on_gpu(const NormJob<Real>&, Area, Reduction*);     \
  template void tally_on_gpu(const ScarAreaJob<Real>&, Area, Reduction*); \
  template void tally_on_gpu(const EcgJob<Real>&, Area, Reduction*);
ROTOR_JOBS_FOR(float)
ROTOR_JOBS_FOR(double)

}  // namespace rotor::cardiac
