#pragma once

#include "sim/gpu/nvrtc.hpp"
#include "support/worker_process.hpp"
#include "tests/helpers/helpers.hpp"

#define SKIP_WITHOUT_NVRTC() SKIP_GPU_TEST_IF(::rotor::gpu::nvrtc_unavailable_reason(), "NVRTC")

namespace rotor::test {

// A test program is no worker, but rotor is built in the folder above it.
inline void use_rotor_as_worker() {
  worker_program() = std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path() / "rotor";
}

}  // namespace rotor::test
