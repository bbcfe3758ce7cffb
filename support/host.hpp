#pragma once

#include <cstddef>
#include <filesystem>
#include <string>

namespace rotor {

// Memory that can be taken without swapping or meeting a container's limit.
std::size_t available_host_memory();
// Processors this program may run on.
int available_threads();
std::string processor_name();
// The folder that an environment variable names, if it is set and not empty.
std::filesystem::path folder_from(const char* variable, const std::filesystem::path& otherwise);

}  // namespace rotor
