#pragma once

#include <cstdint>
#include <stop_token>

#include "sim/check/finding.hpp"
#include "sim/check/options.hpp"
#include "sim/check/source/outline.hpp"

namespace rotor::check {

struct SourceFile {
  std::filesystem::path path;
  std::string text;

  std::string name() const { return path.filename(); }
};

// With no BOM and no carriage returns. Throws InputError if it cannot be read, or is too large.
SourceFile read_source(const std::filesystem::path& path);

struct Compilation {
  std::vector<Finding> errors;  // if there are any, there is no PTX
  std::string ptx;
  Outline outline;
  std::vector<SourceFile> headers;  // the user's own
};

// What the PTX calls the file that was compiled.
inline constexpr std::string_view compiled_name = "rotor-submission.cu";

// Empty if a CUDA compiler can be found, and otherwise how to get one.
std::string compiler_unavailable_reason();
// Nothing of the file is run, and nothing is written beside it. Its headers are sought near its path.
Compilation compile(const SourceFile& source, const Options& options, const std::stop_token& stop = {});
// What the driver loads for a card. It is the PTX itself if the card is newer than the compiler.
std::vector<std::uint8_t> machine_code(const std::string& ptx, int capability, const std::stop_token& stop = {});

}  // namespace rotor::check
