#pragma once

#include "sim/cardiac/kernels/stepper.hpp"
#include "sim/gpu/device.hpp"

struct CUstream_st;

namespace rotor::cardiac {

// v5 as it would run on a lesser card than the one at hand.
std::unique_ptr<Stepper> make_v5_for(const gpu::Device& card);

// One pass of a kernel over a part of a tissue, for engines that share one out.
class BandKernel {
 public:
  // For v5, rows this far from the band must lie in memory, whatever they hold.
  static constexpr int reach = 160;

  virtual ~BandKernel() = default;
  // Writes the area to e_next and r_next; v5 takes whole rows only. The area and the
  // `steps` cells around it decide the result. On the GPU it queues the work.
  virtual void advance(const Fields<float>& f, const Scheme& scheme, Area area,
                       int steps, CUstream_st* stream) = 0;
  virtual void advance(const Fields<double>& f, const Scheme& scheme, Area area,
                       int steps, CUstream_st* stream) = 0;
  // For a band of so many rows, in passes of the length that suits the kernel.
  virtual KernelLayout layout(const Grid<float>& grid, int rows) const = 0;
  virtual KernelLayout layout(const Grid<double>& grid, int rows) const = 0;

  KernelLayout layout(const Tissue& tissue, int rows) const {
    return with_real(tissue.precision(), [&]<class Real>(Real) {
      return layout(tissue.grid<Real>(), rows);
    });
  }
};

// Makes a BandKernel of a class whose advance_band and band_layout are templates.
template <class Kernel>
class BandKernelOf final : public BandKernel {
 public:
  template <class Argument>
  explicit BandKernelOf(const Argument& argument) : kernel_{argument} {}

  void advance(const Fields<float>& f, const Scheme& scheme, Area area, int steps,
               CUstream_st* stream) override {
    kernel_.advance_band(f, fold<float>(scheme), area, steps, stream);
  }
  void advance(const Fields<double>& f, const Scheme& scheme, Area area, int steps,
               CUstream_st* stream) override {
    kernel_.advance_band(f, fold<double>(scheme), area, steps, stream);
  }
  KernelLayout layout(const Grid<float>& grid, int rows) const override {
    return kernel_.band_layout(grid, rows);
  }
  KernelLayout layout(const Grid<double>& grid, int rows) const override {
    return kernel_.band_layout(grid, rows);
  }

 private:
  Kernel kernel_;
};

std::unique_ptr<BandKernel> make_cpu_bands(Setup setup);
// The card may be a part of one.
std::unique_ptr<BandKernel> make_v5_bands(const gpu::Device& card);

// The instruction set that the cpu kernel uses on this processor.
std::string simd_target();

}  // namespace rotor::cardiac
