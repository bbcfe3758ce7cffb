#include "app/commands/sim_options.hpp"

#include <fmt/ranges.h>

#include "app/commands/check_options.hpp"
#include "app/commands/flow_options.hpp"
#include "app/figure.hpp"
#include "sim/cardiac/kernels/block_shape.hpp"

namespace rotor::app {
namespace {

constexpr const char* cardiacsim_group = "cardiacsim's options";
constexpr const char* guess_group = "For a .cu file, as in rotor check";
constexpr const char* figure_group = "A strip of times, for a slide";
constexpr const char* ranks_group = "Under mpirun";

// The long flags that begin so. The older groups come first, so that no new flag can spoil a job script.
std::vector<std::string> flags_beginning(const CLI::App& sim, const std::string& start) {
  const auto age_of = [](const std::string& group) {
    return group == cardiacsim_group ? 0
           : group == guess_group    ? 2
           : group == figure_group   ? 3
           : group == ranks_group    ? 4
                                     : 1;
  };
  std::map<int, std::vector<std::string>> by_group;
  for (const CLI::Option* option : sim.get_options()) {
    for (const std::string& name : option->get_lnames()) {
      if (name == start) return {"--" + name};
      if (name.starts_with(start)) by_group[age_of(option->get_group())].push_back("--" + name);
    }
  }
  return by_group.empty() ? std::vector<std::string>() : by_group.begin()->second;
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
  sim.add_option("-o,--numthreads", options.threads,
                 "Threads for the cpu kernel and the emulator [all; for each rank, 1]");
  sim.add_option("-x,--px", options.px, "Under mpirun: ranks across the grid");
  sim.add_option("-y,--py", options.py, "Under mpirun: ranks down the grid");
  sim.add_flag("-k,--nocomm", options.nocomm, "Under mpirun: send no halos, to see what they cost");
  in_order(sim.add_option_function<int>(
               "-v", [&](int version) { options.kernel = fmt::format("v{}", version); },
               "The kernel version: -v 3 is --kernel v3"))
      ->check(CLI::Range(1, 5));
  in_order(sim.add_option("--bx", options.block_width, "The block's width"));
  in_order(sim.add_option("--by", options.block_height, "The block's height"));

  sim.option_defaults()->group(own_group);
  sim.add_option(
      "--scenario", options.scenario,
      "A built-in name, a scenario file, a VTK image, or a .rotor file to go on from; flags override it [classic]");
  sim.add_option("--model", options.model.model,
                 "A built-in cell model or an .mmt file, by itself with a spiral [aliev-panfilov]");
  sim.add_option("--dx", options.model.dx, "A cell's width, in mm if the model has units [the scenario's]");
  sim.add_option("--dt", options.model.dt, "The time step, in the model's unit [a stable one]");
  in_order(sim.add_option("--kernel", options.kernel,
                          "serial, cpu, v1 to v5, v4t, evolved, strips, a .cu file of your own, or auto [auto]"));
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
  sim.add_flag("--compensate", options.compensate, "v5 in f32 carries each step's rounding error into the next");
  add_split_options(sim, options.split);
  add_guess_options(sim, options.guesses, guess_group);
  add_output_file(sim, "--png", options.png, "Write the final field to this file");
  add_output_file(sim, "--save", options.save, "Write the final state to this .rotor file, which the window opens");
  add_output_file(sim, "--traces", options.traces, "Write the ECG, the tip count and the probes to this CSV file");
  add_output_file(sim, "--vtk", options.vtk, "Write the final field to this .vti file, which ParaView opens");
  sim.add_option("--field", options.field, "What --vtk writes: a variable's full name, or activation [the potential]")
      ->needs("--vtk");
  sim.add_flag("--json", options.json, "Print one JSON object");

  sim.option_defaults()->group(figure_group);
  add_output_file(sim, "--figure", options.figure,
                  "Write the field at each of --times, with labels and a colour bar, to this PNG");
  sim.add_option_function<std::string>(
         "--times", [&](const std::string& text) { options.times = parse_times(text); },
         "Such as 100,200,400. Without -t, the run ends at the last")
      ->needs("--figure");
  sim.get_option("--figure")->needs("--times");

  sim.option_defaults()->group(ranks_group);
  add_output_file(sim, "--timeline", options.timeline,
                  "Write the ranks' last passes to this .flow file, which the window opens");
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
