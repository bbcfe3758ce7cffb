#pragma once

#include "sim/check/check.hpp"

namespace rotor::check {

// Runs a cardiacsim program as it is, with these arguments and its own -n and -t, and compares the report that it
// prints with `serial`'s. Throws InputError if it is no program.
FileResults check_finished_program(const std::filesystem::path& program, const std::vector<std::string>& arguments,
                                   std::vector<int> sizes);

}  // namespace rotor::check
