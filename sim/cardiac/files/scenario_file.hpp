#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "sim/cardiac/model/scenario.hpp"

namespace rotor::cardiac {

inline constexpr const char* model_extension = ".mmt";

// Throws InputError as "origin:line:column: what is wrong". A model's file is sought in the folder, and so
// is a shape's, unless its image is given.
Scenario parse_scenario(std::string_view toml, const std::string& origin, const std::filesystem::path& folder = {},
                        const std::shared_ptr<const VoxelImage>& image = {});
Scenario read_scenario_file(const std::filesystem::path& path);

// The result depends on no other file but a user's shape: a model is a built-in one's name, or its whole text.
enum class ModelText { unless_built_in, always };
std::string scenario_to_toml(const Scenario& scenario, ModelText text = ModelText::unless_built_in);

struct BuiltInScenario {
  std::string name;
  Scenario scenario;
};

// Aliev-Panfilov's, in the order of the window's number keys.
std::span<const BuiltInScenario> built_in_scenarios();

// The other models' scenarios, which take a moment to load.
struct ModelScenario {
  std::string_view name;
  std::string_view title;
  int function_key;  // those that share one take turns
  bool is_about_restitution = false;
};
std::span<const ModelScenario> model_scenarios();

// The scenarios in three dimensions.
struct VolumeScenario {
  std::string_view name;
  std::string_view title;
};
std::span<const VolumeScenario> volume_scenarios();

// A built-in scenario's name, or the path of a scenario, a model or a VTK image.
Scenario load_scenario(const std::string& name_or_path);
// The same on another grid, if one is given.
Scenario load_scenario(const std::string& name_or_path, std::optional<long long> n);
// What shows a built-in model, or a model's file, when no scenario is given.
Scenario scenario_for_model(const std::string& name_or_path);

}  // namespace rotor::cardiac
