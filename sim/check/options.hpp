#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "sim/cardiac/kernels/block_shape.hpp"

namespace rotor::check {

// Whose job it is to mirror the edges into the ghost cells.
enum class Ghosts {
  launch,  // a kernel of its own
  inside,  // the kernel that reads them, or it does without
  ahead,   // the kernel fills those of E for the next step, and the host only the first
  host
};
inline constexpr std::array ghosts_names{"launch", "inside", "ahead", "host"};

// Which threads a launch has.
enum class Coverage { cells, padded, inner, flat, rows, edges, one_block, one_row, one_padded_row };
inline constexpr std::array coverage_names{"cells", "padded",    "inner",   "flat",          "rows",
                                           "edges", "one-block", "one-row", "one-padded-row"};

// What the user knows better than Rotor's guesses.
struct Options {
  std::vector<std::vector<std::string>> entries;  // for each version, its kernels in launch order
  std::optional<cardiac::BlockShape> block;
  std::vector<int> sizes;
  std::map<std::string, std::string> bindings;  // a parameter's name to one of cardiacsim's, or to a number
  std::optional<Ghosts> ghosts;
  std::map<std::string, Coverage> coverages;  // by kernel
  std::optional<int> shared_bytes;
  std::vector<std::filesystem::path> include_folders;
  std::vector<std::string> definitions;  // NAME or NAME=VALUE

  // Throws InputError, naming the flag.
  void validate() const;
};

}  // namespace rotor::check
