#pragma once

#include <filesystem>
#include <string>

#include "support/host.hpp"

namespace rotor {

// Reads "~" and "~/talks" as a shell would.
inline std::filesystem::path expand_home(const std::string& path) {
  if (path != "~" && !path.starts_with("~/")) return path;
  return folder_from("HOME", ".").string() + path.substr(1);
}

}  // namespace rotor
