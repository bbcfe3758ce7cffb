#pragma once

#include <cuda.h>

#include <vector>

#include "sim/flow/runtime.hpp"
#include "sim/gpu/check.hpp"

// Drivers before 550 lack the calls for green contexts. Weak, they are then null, and the module still loads.
#pragma weak cuCtxFromGreenCtx
#pragma weak cuDeviceGetDevResource
#pragma weak cuDevResourceGenerateDesc
#pragma weak cuDevSmResourceSplitByCount
#pragma weak cuGreenCtxCreate

namespace rotor::flow {

// Makes a GPU the calling thread's for a while.
class OnGpu {
 public:
  explicit OnGpu(int gpu) {
    ROTOR_CUDA(cudaGetDevice(&previous_));
    if (gpu != previous_) ROTOR_CUDA(cudaSetDevice(gpu));
    changed_ = gpu != previous_;
  }
  OnGpu(const OnGpu&) = delete;
  OnGpu& operator=(const OnGpu&) = delete;
  ~OnGpu() {
    if (changed_) cudaSetDevice(previous_);
  }

 private:
  int previous_ = 0;
  bool changed_ = false;
};

// A Machine, and what its places and memories are to CUDA.
struct Devices {
  explicit Devices(GpuPartition partition);

  Machine machine;
  int gpus = 1;
  std::vector<int> gpu_of_memory;          // the first for the host's
  std::vector<CUgreenCtx> green_contexts;  // for each place; null for the CPU and a whole GPU

  int gpu_of_place(int place) const { return gpu_of_memory[machine.places[place].memory]; }
};

}  // namespace rotor::flow
