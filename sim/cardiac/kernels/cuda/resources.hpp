#pragma once

#include "sim/cardiac/kernels/stepper.hpp"
#include "sim/gpu/check.hpp"

namespace rotor::cardiac {

template <class Kernel>
KernelLayout::Resources resources_of(Kernel* kernel, int threads, int shared_bytes) {
  const void* const entry = reinterpret_cast<const void*>(kernel);
  cudaFuncAttributes attributes{};
  ROTOR_CUDA(cudaFuncGetAttributes(&attributes, entry));
  int resident = 0;
  ROTOR_CUDA(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, entry, threads,
                                                           shared_bytes));
  const double occupancy = resident * double(round_up(threads, 32)) /
                           gpu::device().threads_per_multiprocessor;
  return {threads, attributes.numRegs, shared_bytes + int(attributes.sharedSizeBytes),
          occupancy};
}

}  // namespace rotor::cardiac
