#include "sim/check/options.hpp"

#include "sim/check/limits.hpp"
#include "sim/check/source/binding.hpp"
#include "sim/emulator/limits.hpp"

namespace rotor::check {

void Options::validate() const {
  for (const int n : sizes) {
    if (n < min_checked_size || n > max_checked_size)
      refuse("-n takes sizes from {} to {}, not {}", min_checked_size, max_checked_size, n);
  }
  for (const auto& [name, value] : bindings) parse_binding(name, value);
  if (shared_bytes && (*shared_bytes < 0 || *shared_bytes > static_cast<int>(emulator::max_shared_bytes)))
    refuse("--shared takes 0 to {} bytes, not {}", emulator::max_shared_bytes, *shared_bytes);
  for (const std::filesystem::path& folder : include_folders) {
    if (std::error_code ignored; !is_directory(folder, ignored))
      refuse("-I {}: there is no such folder", folder.string());
  }
  for (const std::string& definition : definitions) {
    if (definition.find_first_of("\r\n") != std::string::npos) refuse("-D takes one line, not {:?}", definition);
  }
}

}  // namespace rotor::check
