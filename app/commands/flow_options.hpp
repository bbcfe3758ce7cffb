#pragma once

#include "app/commands/commands.hpp"
#include "sim/flow/heart/split.hpp"

namespace rotor::app {

// The flags that sim and flow heart share.
void add_split_options(CLI::App& command, flow::Split& split);
void add_flow_bench_command(CLI::App& flow, const Console& console);

}  // namespace rotor::app
