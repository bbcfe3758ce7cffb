#pragma once

#include "sim/cardiac/kernels/setup.hpp"
#include "sim/check/check.hpp"

// A user's versions as rows of the heart's table of kernels.
namespace rotor::check {

// "my1" for the first result of a file.
std::string table_name(std::size_t result);
// Whether it can drive a tissue, even wrongly.
bool can_drive(const Result& result);

// The setup's block if the version may take any. A faulty one keeps the shape with which its fault was found.
BlockShape block_for(const Result& result, const cardiac::Setup& setup);

// They take the place of any earlier file's. Only those that have been timed may run on the GPU.
void register_versions(const FileResults& file);
// The setup with that result's kernel, on the GPU if it may, and with its precision.
cardiac::Setup setup_for(const FileResults& file, std::size_t result, cardiac::Setup setup);

}  // namespace rotor::check
