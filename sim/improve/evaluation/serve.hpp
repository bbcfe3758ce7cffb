#pragma once

#include <string>
#include <vector>

namespace rotor::improve {

enum class Role { compile, run };

inline constexpr const char* worker_command_name = "improve-worker";

std::vector<std::string> worker_command(Role role);

// Answers requests on standard input until it closes.
void serve(Role role);

}  // namespace rotor::improve
