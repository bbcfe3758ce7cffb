#pragma once

#include <ostream>

#include "sim/flow/trace.hpp"

// What `rotor flow` prints of a trace. `recorded` says that it was not run just now.
namespace rotor::app {

// The lesson always comes with its steps.
void print_trace(const flow::Trace& trace, bool recorded, bool with_steps, std::ostream& out);
void print_trace_json(const flow::Trace& trace, bool recorded, std::ostream& out);

}  // namespace rotor::app
