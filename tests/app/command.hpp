#pragma once

#include <sstream>

#include "app/command_line.hpp"

namespace rotor::test {

struct Outcome {
  int status;
  std::string out, err;
};

inline Outcome rotor(const std::vector<std::string>& arguments) {
  std::ostringstream out, err;
  const int status = app::run_command_line(arguments, out, err);
  return {status, out.str(), err.str()};
}

}  // namespace rotor::test
