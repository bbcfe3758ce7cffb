#pragma once

#include <filesystem>
#include <string>

namespace rotor {

// As read_file, with the limit on the unpacked size. Refuses a damaged file.
std::string read_gzip_file(const std::filesystem::path& path, std::size_t max_bytes);

}  // namespace rotor
