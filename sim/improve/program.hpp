#pragma once

#include "sim/gpu/nvrtc.hpp"
#include "sim/improve/genetics/switches.hpp"

namespace rotor::improve {

struct Form {
  bool scars = false;
  bool checked = false;  // slow; reports a bad access instead of making it, and lets warps drift apart
};

// The whole source for NVRTC: the switches, the sizes that follow from them, and the body.
std::string program_text(const Switches& switches, const std::string& body, cardiac::Precision precision,
                         Form form = {});
// Throws gpu::CompileError.
gpu::MachineCode compile_program(const std::string& text, int capability);

}  // namespace rotor::improve
