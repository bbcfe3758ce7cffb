#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "support/host.hpp"

// The limits that docs/membranes.md states.
namespace rotor::membrane::limits {

constexpr std::size_t file_bytes = 8'000'000;
constexpr std::size_t name_length = 256;
constexpr int nesting = 200;
constexpr int recursion = 200;
// As many as the free memory holds, and likewise of different objects. Reading and indexing one takes about half of
// this.
constexpr std::size_t bytes_per_rule = 1000;
inline std::size_t rules() { return std::min<std::size_t>(available_host_memory() / bytes_per_rule, INT32_MAX); }
constexpr std::size_t written_objects_per_rule = 5;  // over all rules and initial multisets, for each rule of the limit
constexpr std::size_t names = 1'000'000;             // of labels, and likewise of variables
constexpr std::size_t initial_membranes = 1'000'000;
constexpr std::int64_t generator_steps = 30'000'000;  // and so many more for each rule that has been made:
constexpr std::int64_t generator_steps_per_rule = 200;
constexpr double multiplicity = 1e15;
constexpr std::uint64_t count = INT64_MAX;
constexpr std::size_t membranes = std::size_t{1} << 31;
constexpr int variables = 64;
constexpr int clauses = 2000;
constexpr int divisions = 31;  // for the specific engines, whose membranes have 32-bit numbers
constexpr std::uint64_t min_number = 4;
constexpr std::uint64_t max_number = (1 << 21) - 1;
constexpr std::int64_t open_ended_steps = 100'000;  // where a model that may never halt is stopped

}  // namespace rotor::membrane::limits
