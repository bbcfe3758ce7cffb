#pragma once

#include <cstdint>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "support/embedded.hpp"

// CUDA's run-time compiler. It needs no GPU, and is opened only when first used. Any build may include this.
namespace rotor::gpu {

struct CompileError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

using MachineCode = std::vector<std::uint8_t>;

// Empty if NVRTC can be used.
const std::string& nvrtc_unavailable_reason();

// For a card of this compute capability. The source may include the headers by their paths, and nothing else.
MachineCode compile(const std::string& source, std::span<const EmbeddedFile> headers, int capability,
                    std::span<const char* const> more_options = {});
std::string compile_to_ptx(const std::string& source, std::span<const EmbeddedFile> headers, int capability,
                           std::span<const char* const> more_options = {});

}  // namespace rotor::gpu
