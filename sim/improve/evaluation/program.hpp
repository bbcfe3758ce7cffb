#pragma once

#include <string>

#include "sim/gpu/nvrtc.hpp"
#include "sim/improve/evaluation/geometry.hpp"

namespace rotor::improve {

// CUDA text that defines a kernel `advance`, as subject/tile.cuh does, and how to launch it.
struct KernelSource {
  std::string text;
  Geometry launch;
  bool known_safe = false;  // it cannot reach out of bounds, so it need not run in the checked form first
};

struct Form {
  bool scars = false;
  bool checked = false;  // slow; reports a bad access instead of making it, and lets warps drift apart
};

// The whole text for NVRTC.
std::string program_text(const KernelSource& source, Form form = {});
// Throws gpu::CompileError.
gpu::MachineCode compile_program(const std::string& text, int capability);

}  // namespace rotor::improve
