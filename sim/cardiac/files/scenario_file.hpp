#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "sim/cardiac/model/scenario.hpp"

namespace rotor::cardiac {

// Throws InputError as "origin:line:column: what is wrong".
Scenario parse_scenario(std::string_view toml, const std::string& origin);
Scenario read_scenario_file(const std::filesystem::path& path);
std::string scenario_to_toml(const Scenario& scenario);

struct BuiltInScenario {
  std::string name;
  Scenario scenario;
};

// In the order of the window's number keys.
std::span<const BuiltInScenario> built_in_scenarios();

// A built-in scenario's name, or the path of a file.
Scenario load_scenario(const std::string& name_or_path);
// The same on another grid, if one is given.
Scenario load_scenario(const std::string& name_or_path, std::optional<long long> n);

}  // namespace rotor::cardiac
