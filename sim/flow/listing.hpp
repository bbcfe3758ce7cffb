#pragma once

#include "sim/flow/trace.hpp"
#include "sim/gpu/device.hpp"
#include "support/embedded.hpp"

namespace rotor::flow {

// The very text that was compiled.
inline std::string_view listing_of(const std::string& program) {
  return embedded("sim/flow/programs/" + program + ".inl");
}

// Says what a recording is of.
inline void label(Trace& trace, const std::string& program, std::string title) {
  trace.program = program;
  trace.title = std::move(title);
  trace.card = gpu::device().name;
  trace.source = listing_of(program);
}

}  // namespace rotor::flow
