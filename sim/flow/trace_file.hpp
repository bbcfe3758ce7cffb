#pragma once

#include <array>
#include <filesystem>
#include <nlohmann/json_fwd.hpp>
#include <string_view>

#include "sim/flow/trace.hpp"
#include "support/json_file.hpp"

// A trace as a JSON file; docs/flow.md describes it.
namespace rotor::flow {

inline constexpr std::string_view trace_extension = ".flow";

struct TraceLimits {
  static constexpr std::size_t bytes = 4 << 20;
  static constexpr int nesting = 8;
  static constexpr int steps = 2000;          // also the entries of any other list
  static constexpr int containers = 100'000;  // lists and objects in all
  static constexpr int dependencies = 20'000;
  static constexpr int places = 32;  // also memories
  static constexpr int name = 120;   // bytes
  static constexpr int source = 20'000;
};

inline const JsonFormat trace_format{
    {"trace"}, "rotor-flow", {TraceLimits::nesting, TraceLimits::steps, TraceLimits::steps, TraceLimits::containers}};
inline constexpr std::array mode_names{"in", "out", "inout"};
// What files call the memory that second_gpu_memory names.
inline constexpr const char* stored_second_gpu_memory = "GPU annex";

nlohmann::ordered_json to_json(const Trace& trace);
// With a line for each step.
std::string trace_text(const Trace& trace);

// Both refuse anything that is not a whole and consistent trace, naming the place in it.
Trace parse_trace(std::string_view text, std::string_view file_name);
Trace load_trace(const std::filesystem::path& path);

}  // namespace rotor::flow
