#pragma once

#include <CLI/CLI.hpp>
#include <optional>
#include <ostream>

namespace rotor::app {

// Where a command prints, so that tests can read it.
struct Console {
  std::ostream& out;
  std::ostream& err;
  bool err_is_terminal = false;
};

// A failure that the command has told of already.
struct ReportedFailure : std::exception {
  explicit ReportedFailure(int exit_status = 1) : status(exit_status) {}

  int status;
};

// Each adds one command, which does its work in its callback and throws to fail.
void add_window_command(CLI::App& rotor, const Console& console);
void add_serve_command(CLI::App& rotor, const Console& console);
void add_sim_command(CLI::App& rotor, const Console& console);
CLI::App& add_bench_command(CLI::App& rotor, const Console& console);
void add_window_bench(CLI::App& bench, const Console& console);
void add_rounding_bench(CLI::App& bench, const Console& console);
void add_counts_bench(CLI::App& bench, const Console& console);
void add_check_command(CLI::App& rotor, const Console& console);
void add_improve_command(CLI::App& rotor, const Console& console);
void add_flow_command(CLI::App& rotor, const Console& console);
void add_info_command(CLI::App& rotor, const Console& console);
void add_cell_command(CLI::App& rotor, const Console& console);
void add_cell_bench_command(CLI::App& bench, const Console& console);
void add_volume_bench_command(CLI::App& bench, const Console& console);
void add_psys_command(CLI::App& rotor, const Console& console);
void add_psys_bench_command(CLI::App& bench, const Console& console);

// Unlike add_option, it keeps an empty name, so that writing can refuse it.
inline void add_output_file(CLI::App& command, const std::string& flag, std::optional<std::string>& file,
                            const std::string& help) {
  command.add_option_function<std::string>(
             flag, [&file](const std::string& name) { file = name; }, help)
      ->type_name("FILE");
}

// For every numeric flag of a command and its subcommands.
void read_numbers_as_decimal(CLI::App& command);
// Spells out the long flags of `rotor sim` that were shortened, as getopt_long lets cardiacsim's be.
std::vector<std::string> expand_sim_flags(const CLI::App& rotor, std::vector<std::string> arguments);

}  // namespace rotor::app
