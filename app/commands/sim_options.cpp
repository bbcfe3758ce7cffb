#include "app/commands/sim_options.hpp"

#include <fmt/ranges.h>

#include "app/commands/flow_options.hpp"
#include "sim/cardiac/kernels/block_shape.hpp"

namespace rotor::app {
namespace {

constexpr const char* cardiacsim_group = "cardiacsim's options";

// The long flags that begin so. cardiacsim's come first, so that no new flag of Rotor's can spoil a job script.
std::vector<std::string> flags_beginning(const CLI::App& sim, const std::string& start) {
  std::vector<std::string> classic, own;
  for (const CLI::Option* option : sim.get_options()) {
    for (const std::string& name : option->get_lnames()) {
      if (name == start) return {"--" + name};
      if (name.starts_with(start)) (option->get_group() == cardiacsim_group ? classic : own).push_back("--" + name);
    }
  }
  return classic.empty() ? own : classic;
}

}  // namespace

void add_sim_options(CLI::App& sim, SimOptions& options) {
  sim.option_defaults()->take_last();
  const std::string own_group = sim.option_defaults()->get_group();
  // These overlap, and act in the order in which they are given.
  const auto in_order = [](CLI::Option* option) { return option->trigger_on_parse(); };

  sim.option_defaults()->group(cardiacsim_group);
  sim.add_option("-n,--n", options.n, "Cells a side [200]");
  sim.add_option("-t,--tfinal", options.duration, "The time to stop at [1000]");
  sim.add_option("-p,--plot", options.plot_interval, "Write a numbered PNG every so many time units");
  sim.add_option("-o,--numthreads", options.threads, "Threads for the cpu kernel and the emulator [all]");
  sim.add_option("-x,--px", options.px, "Accepted and ignored");
  sim.add_option("-y,--py", options.py, "Accepted and ignored");
  sim.add_flag("-k,--nocomm", options.nocomm, "Accepted and ignored");
  in_order(sim.add_option_function<int>(
               "-v", [&](int version) { options.kernel = fmt::format("v{}", version); },
               "The kernel version: -v 3 is --kernel v3"))
      ->check(CLI::Range(1, 5));
  in_order(sim.add_option("--bx", options.block_width, "The block's width"));
  in_order(sim.add_option("--by", options.block_height, "The block's height"));

  sim.option_defaults()->group(own_group);
  sim.add_option("--scenario", options.scenario,
                 "A built-in name, a scenario file, or a .rotor file to go on from; flags override it")
      ->capture_default_str();
  in_order(sim.add_option("--kernel", options.kernel, "serial, cpu, v1 to v5, v4t, evolved, strips, or auto [auto]"));
  sim.add_option("--precision", options.precision, "f32 or f64 [f64]");
  const auto set_block = [&](const std::string& text) {
    const cardiac::BlockShape block = cardiac::BlockShape::parse(text);
    options.block_width = block.width;
    options.block_height = block.height;
  };
  in_order(sim.add_option_function<std::string>(
      "--block", set_block, fmt::format("Block shape WxH for v1 to v4 [{}]", name_of(cardiac::BlockShape{}))));
  sim.add_flag("--emulate", options.emulate, "Run the CUDA of v1 to v4t on the CPU; no speed is claimed");
  sim.add_option("--ghosts", options.ghosts, "Ghost cells of v1 to v4: launch or inside [each version's own]");
  sim.add_flag("--copy", options.copy, "v1 to v4t copy E to the host after every step");
  add_split_options(sim, options.split);
  add_output_file(sim, "--png", options.png, "Write the final field to this file");
  add_output_file(sim, "--save", options.save, "Write the final state to this .rotor file, which the window opens");
  add_output_file(sim, "--traces", options.traces, "Write the ECG, the tip count and the probes to this CSV file");
  sim.add_flag("--json", options.json, "Print one JSON object");
}

std::vector<std::string> expand_sim_flags(const CLI::App& rotor, std::vector<std::string> arguments) {
  if (arguments.empty() || arguments.front() != "sim") return arguments;
  const CLI::App& sim = *rotor.get_subcommand("sim");
  for (std::size_t i = 1; i < arguments.size() && arguments[i] != "--"; ++i) {
    std::string& argument = arguments[i];
    const std::size_t length = std::min(argument.find('='), argument.size());
    if (argument.starts_with("--") && length > 2) {
      const std::vector<std::string> flags = flags_beginning(sim, argument.substr(2, length - 2));
      if (flags.size() > 1)
        refuse("{} is ambiguous: it could be {}", argument.substr(0, length), fmt::join(flags, " or "));
      if (!flags.empty()) argument.replace(0, length, flags.front());
    }
    // A flag's value is never a flag.
    const CLI::Option* const option = sim.get_option_no_throw(argument);
    if (option != nullptr && option->get_expected_min() > 0) ++i;
  }
  return arguments;
}

}  // namespace rotor::app
