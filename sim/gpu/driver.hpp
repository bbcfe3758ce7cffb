#pragma once

#include <string>

// NVIDIA's driver, asked directly: the CUDA runtime may report one that is too old for it as none. For any build.
namespace rotor::gpu {

// The newest CUDA that the driver supports, 12020 for 12.2, or 0 if there is no driver.
int driver_cuda_version();
// "12.2" for 12020.
std::string format_cuda_version(int version);

}  // namespace rotor::gpu
