#pragma once

#include <span>

#include "sim/check/check.hpp"

// What `rotor check` prints.
namespace rotor::check {

// "a.cu:12: race:"
std::string heading_of(const Finding& finding);
// The line of source that it is about, if that is known.
std::string_view quoted_line(const Result& result, const Finding& finding);

// With every finding and assumption, in lines of at most this many letters.
std::string full_text(const FileResults& file, std::size_t columns);
// A line for each version.
std::string brief_text(std::span<const FileResults> files);
std::string csv_of(std::span<const FileResults> files);
// The size is that at which rates were taken.
std::string json_of(std::span<const FileResults> files, std::optional<int> timed_size);

}  // namespace rotor::check
