#pragma once

#include "sim/gpu/buffer.hpp"
#include "sim/improve/evaluation/cuda/loaded_kernel.hpp"

namespace rotor::improve {

// Two copies of one random tissue: one for a trusted kernel, and one for a mutant, in arrays with margins.
// Whatever the mutant must write, and whatever it must not touch, is poisoned with NaNs.
template <class Real>
class TestFields {
 public:
  struct Faults {
    unsigned long long wrong_values;
    unsigned long long stray_writes;
  };

  TestFields(int n, bool scars);

  int n() const { return trusted_.n(); }
  cardiac::Tissue& trusted() { return trusted_; }
  cardiac::Fields<Real>& mutant() { return mutant_; }

  void randomise(std::uint64_t seed);
  void poison_outputs();
  // Waits for the GPU, and compares bit for bit.
  Faults compare();

 private:
  void poison(Real* field);

  cardiac::Tissue trusted_;
  std::ptrdiff_t margin_;
  std::ptrdiff_t length_;  // of an array with both margins
  gpu::Buffer<Real> arrays_;
  gpu::Buffer<Faults> faults_{1};
  cardiac::Fields<Real> mutant_;
};

}  // namespace rotor::improve
