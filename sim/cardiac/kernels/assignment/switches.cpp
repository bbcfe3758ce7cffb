#include "sim/cardiac/kernels/assignment/switches.hpp"

#include "sim/cardiac/kernels/assignment/version.hpp"
#include "sim/cardiac/kernels/kernel_table.hpp"

namespace rotor::cardiac {

Setup with_ghosts(const Setup& setup, std::string_view where) {
  if (where.empty()) return setup;
  if (where != "launch" && where != "inside") refuse("--ghosts must be launch or inside, not '{}'", where);
  const int value = where == "launch" ? 1 : 0;
  return setup.with(ghost_launch_option, value).with(v1_ghost_launch_option, value);
}

const char* ghosts_of(const Setup& setup) {
  for (const KernelOption* option : {&ghost_launch_option, &v1_ghost_launch_option}) {
    if (find_kernel(setup.kernel).has_option(*option)) return setup.get(*option) != 0 ? "launch" : "inside";
  }
  return "";
}

bool copies_to_host(const Setup& setup) {
  return find_kernel(setup.kernel).has_option(copy_option) && setup.get(copy_option) != 0;
}

}  // namespace rotor::cardiac
