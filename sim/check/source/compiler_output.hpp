#pragma once

#include <set>

#include "sim/check/finding.hpp"
#include "sim/check/source/tokens.hpp"

// Reads what nvcc prints and leaves behind.
namespace rotor::check {

// The compiler reaches the user's folders through links called so, with a number.
inline constexpr std::string_view linked_folder_prefix = "rotor-folder-";

// At least one, each with the user's name for its file.
std::vector<Finding> compile_errors(std::string_view output, const std::string& main_file);

// What of a preprocessed file comes from the user, and not from the system's headers.
struct OwnSource {
  std::vector<Token> tokens;
  std::set<std::string> headers;  // as the compiler names them
};
OwnSource own_source(std::string_view preprocessed);

}  // namespace rotor::check
