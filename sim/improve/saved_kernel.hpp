#pragma once

#include <filesystem>

#include "sim/improve/record.hpp"

// The winners of searches, a file each. None is ever overwritten.
namespace rotor::improve {

struct SavedKernel {
  std::string card;
  cardiac::Precision precision = cardiac::Precision::f32;
  Switches switches;
  std::string body;
};

std::filesystem::path saved_kernel_folder();

// The record must have a winner.
std::filesystem::path save_winner(const Record& record);
// The latest for this card and precision, or an empty path.
std::filesystem::path newest_saved_kernel(const std::string& card, cardiac::Precision precision);
// Throws InputError, naming the file and the cause.
SavedKernel read_kernel(const std::filesystem::path& path);

}  // namespace rotor::improve
