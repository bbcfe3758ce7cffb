#pragma once

#include <ostream>
#include <string>
#include <vector>

namespace rotor::app {

// Returns the exit status: 0, 2 for bad input, 1 for any other failure.
int run_command_line(const std::vector<std::string>& arguments, std::ostream& out, std::ostream& err,
                     bool err_is_terminal = false);

}  // namespace rotor::app
