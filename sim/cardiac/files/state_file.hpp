#pragma once

#include <filesystem>
#include <string>

#include "sim/cardiac/simulation/simulation.hpp"

// A whole run in a file; docs/files.md describes the format.
namespace rotor::cardiac {

inline constexpr const char* state_extension = ".rotor";

struct SavedState {
  Checkpoint checkpoint;  // on the host
  Setup setup;
};

// Throws InputError if main memory cannot hold it.
SavedState state_of(const Simulation& simulation);
std::string encode_state(const SavedState& state);
// Throws InputError naming the file if it is cut short, damaged, foreign or too large for memory.
SavedState read_state(const std::filesystem::path& path);

// For reading a sheet in parts, where no process has memory for all of it.
struct StateHeader {
  RunState run_state;
  Setup setup;
  bool scar = false;
  std::size_t fields_at = 0;  // in the file; from there on it holds Tissue::packed
};
// Both throw as read_state does, and take little memory.
StateHeader read_state_header(const std::filesystem::path& path);
void check_state_checksum(const std::filesystem::path& path);

}  // namespace rotor::cardiac
