#pragma once

#include <memory>

#include "sim/cardiac/kernels/stepper.hpp"
#include "sim/gpu/check.hpp"
#include "sim/improve/evaluation/requests.hpp"
#include "sim/improve/subject/arrays.hpp"

namespace rotor::improve {

// A compiled form of the subject on the GPU. It queues its work on the calling thread's stream.
class LoadedKernel {
 public:
  explicit LoadedKernel(const Binary& binary);

  const Geometry& launch() const { return launch_; }
  cardiac::KernelLayout::Resources resources() const;
  // Waits for the GPU. Only a checked form can tell.
  bool went_out_of_bounds() const;

  // One launch, of as many of these steps as it can take. Returns how many.
  template <class Real>
  int advance_once(cardiac::Fields<Real>& f, cardiac::Coefficients<Real> c, int steps) const {
    // A mirror image is only n - 1 cells deep.
    steps = std::min({steps, launch_.steps, f.n - 1});
    Arrays<Real> arrays{f.e, f.r, f.scar, f.e_next, f.r_next, f.n, f.pitch};
    queue(f.n, {&arrays, &c, &steps});
    f.swap();
    return steps;
  }

  template <class Real>
  void advance(cardiac::Fields<Real>& f, const cardiac::Scheme& scheme, int steps) const {
    const cardiac::Coefficients<Real> c = cardiac::fold<Real>(scheme);
    while (steps > 0) steps -= advance_once(f, c, steps);
  }

 private:
  struct Unload {
    void operator()(cudaLibrary_t library) const;
  };

  void queue(int n, std::array<void*, 3> arguments) const;

  Geometry launch_;
  std::unique_ptr<std::remove_pointer_t<cudaLibrary_t>, Unload> library_;
  cudaKernel_t kernel_ = nullptr;
  void* out_of_bounds_ = nullptr;
};

}  // namespace rotor::improve
