#include "app/command_line.hpp"

#include "app/commands/commands.hpp"
#include "app/commands/psys_options.hpp"
#include "app/register_kernels.hpp"
#include "support/error.hpp"

namespace rotor::app {

int run_command_line(const std::vector<std::string>& arguments, std::ostream& out, std::ostream& err,
                     bool err_is_terminal) {
  const Console console{out, err, err_is_terminal};
  const auto fail = [&](int status, const char* message) {
    err << "rotor: " << message << '\n';
    return status;
  };
  CLI::App rotor("Live simulations for teaching GPU computing. With no command, opens the window.", "rotor");
  try {
    register_kernels();
    rotor.set_version_flag("--version", "rotor " ROTOR_VERSION);
    rotor.require_subcommand(0, 1);
    add_window_command(rotor, console);
    add_serve_command(rotor, console);
    add_sim_command(rotor, console);
    add_psys_command(rotor, console);
    add_cell_command(rotor, console);
    CLI::App& bench = add_bench_command(rotor, console);
    add_psys_bench_command(bench, console);
    add_model_bench_commands(bench, console);
    add_cell_bench_command(bench, console);
    add_volume_bench_command(bench, console);
    add_check_command(rotor, console);
    add_improve_command(rotor, console);
    add_flow_command(rotor, console);
    add_info_command(rotor, console);
    read_numbers_as_decimal(rotor);
    const std::vector<std::string> expanded = expand_sim_flags(rotor, arguments);
    rotor.parse(std::vector<std::string>(expanded.rbegin(), expanded.rend()));
    return out.flush() ? 0 : fail(1, "cannot write the output");
  } catch (const CLI::Success& help) {
    return rotor.exit(help, out, err);
  } catch (const CLI::ParseError& error) {
    return fail(2, error.what());
  } catch (const ReportedFailure& failure) {
    return failure.status;
  } catch (const InputError& error) {
    return fail(2, error.what());
  } catch (const std::exception& error) {
    return fail(1, describe(error));
  }
}

}  // namespace rotor::app
