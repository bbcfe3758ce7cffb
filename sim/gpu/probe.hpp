#pragma once

#include <cuda_runtime_api.h>

namespace rotor::gpu {

// A card can be present and still have no code in this build.
cudaError_t try_a_kernel();

}  // namespace rotor::gpu
