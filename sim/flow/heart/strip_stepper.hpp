#pragma once

#include "sim/cardiac/kernels/kernels.hpp"
#include "sim/flow/heart/decomposition.hpp"
#include "sim/flow/runtime.hpp"

namespace rotor::flow {

// Steps a tissue as tasks on its strips. The tissue lies in the first GPU's memory, where strips work on it in place.
// Any other memory has a window on the rows that its strips need, laid out alike, so a kernel sees one grid wherever it
// runs. Those strips are loaded at the start of a call and flushed at its end, when all the work is done.
// On a machine of threads there is only the host's memory.
class StripStepper final : public cardiac::Stepper {
 public:
  // There is a kernel for each of the runtime's places that gets a strip.
  StripStepper(std::unique_ptr<Runtime> runtime, const Split& split,
               std::vector<std::unique_ptr<cardiac::BandKernel>> kernels);

  void advance(cardiac::Tissue& tissue, const cardiac::Scheme& scheme, int steps, cardiac::Surface surface) override;
  cardiac::KernelLayout layout(const cardiac::Tissue& tissue) const override;

  Decomposition decompose(const cardiac::Tissue& tissue) const;
  // Advances, and returns what the runtime did.
  Trace record(cardiac::Tissue& tissue, const cardiac::Scheme& scheme, int steps, bool barriers = false);

 private:
  struct Window {
    std::shared_ptr<std::byte> bytes;
    std::size_t size = 0;
  };

  template <class Real>
  cardiac::Fields<Real> window_on(const cardiac::Fields<Real>& tissue, const Decomposition& decomposition, int memory);
  void run(cardiac::Tissue& tissue, const cardiac::Scheme& scheme, int steps, bool barriers);

  std::unique_ptr<Runtime> runtime_;
  Split split_;
  std::vector<std::unique_ptr<cardiac::BandKernel>> kernels_;
  std::vector<Window> windows_;  // by memory
};

// With v5 on the GPUs and the cpu kernel on the host.
std::unique_ptr<StripStepper> make_strip_stepper(const cardiac::Setup& setup);

}  // namespace rotor::flow
