#pragma once

#include <CLI/CLI.hpp>
#include <ostream>

namespace rotor::app {

// Where a command prints, so that tests can read it.
struct Console {
  std::ostream& out;
  std::ostream& err;
  bool err_is_terminal = false;
};

// Each adds one command, which does its work in its callback and throws to fail.
void add_window_command(CLI::App& rotor, const Console& console);
void add_sim_command(CLI::App& rotor, const Console& console);
CLI::App& add_bench_command(CLI::App& rotor, const Console& console);
void add_rounding_bench(CLI::App& bench, const Console& console);
void add_improve_command(CLI::App& rotor, const Console& console);
void add_flow_command(CLI::App& rotor, const Console& console);
void add_info_command(CLI::App& rotor, const Console& console);
void add_psys_command(CLI::App& rotor, const Console& console);
void add_psys_bench_command(CLI::App& bench, const Console& console);

}  // namespace rotor::app
