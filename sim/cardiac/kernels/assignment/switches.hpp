#pragma once

#include <string_view>

#include "sim/cardiac/kernels/setup.hpp"

// The assignment's two switches, as the command line and the benchmarks' reports spell them.
namespace rotor::cardiac {

// Takes "launch" or "inside", or "" for each version's own way. Throws InputError for anything else.
Setup with_ghosts(const Setup& setup, std::string_view where);
// "launch" or "inside", or "" if the setup's kernel has no such switch.
const char* ghosts_of(const Setup& setup);
bool copies_to_host(const Setup& setup);

}  // namespace rotor::cardiac
