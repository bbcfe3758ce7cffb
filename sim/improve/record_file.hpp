#pragma once

#include <filesystem>

#include "sim/improve/record.hpp"

namespace rotor::improve {

inline constexpr const char* record_extension = ".evolution";

std::string encode_record(const Record& record);
// Both throw InputError, naming the file and the cause.
Record decode_record(std::string_view text, std::string_view origin);
Record read_record(const std::filesystem::path& path);

// A real search that comes with Rotor, for computers that cannot run one.
Record built_in_record();

}  // namespace rotor::improve
