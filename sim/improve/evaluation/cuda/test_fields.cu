#include "sim/improve/evaluation/cuda/test_fields.hpp"

namespace rotor::improve {
namespace {
using cardiac::Grid;

constexpr int margin_rows = 32, threads = 256, widest_vector = 4;

// SplitMix64, to a number in [0, 1).
__device__ double random_share(std::uint64_t state) {
  state *= 0x9E3779B97F4A7C15;
  state = (state ^ state >> 30) * 0xBF58476D1CE4E5B9;
  state = (state ^ state >> 27) * 0x94D049BB133111EB;
  return double((state ^ state >> 31) >> 11) * 0x1p-53;
}

template <class Real>
__global__ void fill_both(Grid<Real> trusted, Grid<Real> mutant, std::uint64_t seed) {
  const int x = int(blockIdx.x * blockDim.x + threadIdx.x);
  if (x >= trusted.n) return;
  const std::ptrdiff_t i = trusted.index(x, int(blockIdx.y));
  const bool scar = trusted.is_scar(i);
  mutant.e[i] = trusted.e[i] = scar ? 0 : Real(random_share(seed + 2 * i));
  mutant.r[i] = trusted.r[i] = scar ? 0 : Real(cardiac::highest_start_r * random_share(seed + 2 * i + 1));
}

__device__ long long bits_of(float value) { return __float_as_int(value); }
__device__ long long bits_of(double value) { return __double_as_longlong(value); }

template <class Real, class Faults>
__global__ void count_faults(Grid<Real> trusted, Grid<Real> mutant, Faults* faults) {
  constexpr long long poison = -1;
  const int x = int(blockIdx.x * blockDim.x + threadIdx.x), y = int(blockIdx.y) - margin_rows, n = trusted.n;
  const std::ptrdiff_t i = trusted.index(x, y);
  const bool in_a_row = y >= 0 && y < n;
  int wrong = 0, stray = 0;
  if (in_a_row && x < n) {
    wrong = int(bits_of(mutant.e[i]) != bits_of(trusted.e[i]) || bits_of(mutant.r[i]) != bits_of(trusted.r[i]));
  } else if (x < trusted.pitch && !(in_a_row && x < cardiac::round_up(n, widest_vector))) {
    stray = int(bits_of(mutant.e[i]) != poison || bits_of(mutant.r[i]) != poison);
  }
  wrong = __syncthreads_count(wrong);
  stray = __syncthreads_count(stray);
  if (threadIdx.x == 0 && wrong > 0) atomicAdd(&faults->wrong_values, static_cast<unsigned long long>(wrong));
  if (threadIdx.x == 0 && stray > 0) atomicAdd(&faults->stray_writes, static_cast<unsigned long long>(stray));
}

cardiac::Tissue tissue_of(int n, cardiac::Precision precision, bool scars) {
  using cardiac::Shape;
  cardiac::Tissue tissue(n, precision, cardiac::gpu_backend());
  if (!scars) return tissue;
  for (const Shape& shape : {Shape::disc({0.4, 0.6}, 0.15), Shape::disc({1, 0}, 0.1), Shape::box({0, 0.8}, {0.3, 1})}) {
    tissue.paint(shape, cardiac::Paint::scar);
  }
  return tissue;
}

}  // namespace

template <class Real>
TestFields<Real>::TestFields(int n, bool scars)
    : trusted_(tissue_of(n, sizeof(Real) == 4 ? cardiac::Precision::f32 : cardiac::Precision::f64, scars)),
      margin_(trusted_.grid<Real>().index(0, margin_rows)),
      length_(trusted_.grid<Real>().index(0, n) + 2 * margin_),
      arrays_(4 * length_),
      mutant_{trusted_.grid<Real>(), nullptr, nullptr} {
  Real* origin = arrays_.data() + margin_;
  for (Real** field : {&mutant_.e, &mutant_.r, &mutant_.e_next, &mutant_.r_next}) {
    *field = origin;
    origin += length_;
  }
}

template <class Real>
void TestFields<Real>::poison(Real* field) {
  ROTOR_CUDA(cudaMemsetAsync(field - margin_, 0xFF, length_ * sizeof(Real), cudaStreamPerThread));
}

template <class Real>
void TestFields<Real>::poison_outputs() {
  poison(mutant_.e_next);
  poison(mutant_.r_next);
}

template <class Real>
void TestFields<Real>::randomise(std::uint64_t seed) {
  poison(mutant_.e);
  poison(mutant_.r);
  fill_both<Real><<<dim3(cardiac::divide_up(n(), threads), n()), threads, 0, cudaStreamPerThread>>>(
      trusted_.grid<Real>(), mutant_, seed);
  ROTOR_CUDA(cudaGetLastError());
}

template <class Real>
typename TestFields<Real>::Faults TestFields<Real>::compare() {
  faults_.zero(cudaStreamPerThread);
  const dim3 blocks(cardiac::divide_up(mutant_.pitch, threads), n() + 2 * margin_rows);
  count_faults<Real><<<blocks, threads, 0, cudaStreamPerThread>>>(trusted_.grid<Real>(), mutant_, faults_.data());
  ROTOR_CUDA(cudaGetLastError());
  Faults found{};
  faults_.download({&found, 1}, cudaStreamPerThread);
  return found;
}

template class TestFields<float>;
template class TestFields<double>;

}  // namespace rotor::improve
