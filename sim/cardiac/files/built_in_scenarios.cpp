#include <fmt/ranges.h>

#include <algorithm>

#include "sim/cardiac/files/scenario_file.hpp"
#include "sim/cardiac/files/vtk_reader.hpp"
#include "sim/cardiac/model/cell_model.hpp"
#include "sim/cell/built_in.hpp"
#include "support/embedded.hpp"
#include "support/files.hpp"

namespace rotor::cardiac {
namespace {

Scenario embedded_scenario(std::string_view name) {
  const std::string path = fmt::format("assets/scenarios/{}.toml", name);
  return parse_scenario(embedded(path), path);
}

// The ventricle's tachycardia, with diffusion to match the shape's size, so that any shape holds a wave.
Scenario scenario_for_shape(const std::filesystem::path& file) {
  constexpr int finest = 256;
  const std::shared_ptr<const VoxelImage> image = read_vtk_image(file);
  const Scenario ventricle = embedded_scenario("tachycardia");
  Scenario scenario = ventricle;
  scenario.fibres = {};
  scenario.start_centre.reset();
  give_shape(scenario, Anatomy::of(image), image->size.x);
  const Point size = scenario.size();
  const double longest = std::max({size.x, size.y, size.z}), scale = longest * scenario.length / ventricle.length;
  scenario.model.value().diffusion *= scale * scale;
  const auto grid_for = [&](double cells) { return std::max(static_cast<int>(cells / longest), min_grid_size); };
  scenario.n = std::clamp(scenario.n, grid_for(ventricle.n), grid_for(finest));
  scenario.cpu_n = std::max(cpu_grid_for(*scenario.anatomy, scenario.n), grid_for(ventricle.cpu_n.value()));
  scenario.title = "Your own shape";
  scenario.watch = "One beat, wound around the middle of the shape, starts a scroll wave.";
  scenario.try_this = "Save it as a scenario, and set the model and its diffusion there.";
  return scenario;
}

}  // namespace

std::span<const BuiltInScenario> built_in_scenarios() {
  static const std::vector<BuiltInScenario> scenarios = [] {
    std::vector<BuiltInScenario> all;
    for (const char* name : {"paced", "s1s2", "stable", "classic", "breakup", "defibrillation", "anchored", "scar"})
      all.push_back({name, embedded_scenario(name)});
    return all;
  }();
  return scenarios;
}

// F5 is what a clicker sends to present.
std::span<const ModelScenario> model_scenarios() {
  static constexpr std::array<ModelScenario, 13> scenarios{{{"fitzhugh-nagumo", "FitzHugh-Nagumo", 3},
                                                            {"mitchell-schaeffer", "Mitchell-Schaeffer", 3},
                                                            {"fenton-karma-1", "Fenton-Karma, set 1", 4},
                                                            {"fenton-karma-3", "Fenton-Karma, set 3", 4},
                                                            {"fenton-karma-4", "Fenton-Karma, set 4", 4},
                                                            {"fenton-karma-6", "Fenton-Karma, set 6", 4},
                                                            {"fenton-karma-8", "Fenton-Karma, set 8", 4},
                                                            {"fenton-karma-9", "Fenton-Karma, set 9", 4},
                                                            {"bueno-orovio", "Bueno-Orovio", 6},
                                                            {"beeler-reuter", "Beeler-Reuter", 7},
                                                            {"ten-tusscher", "ten Tusscher-Panfilov", 8},
                                                            {"alternans", "Alternans", 9, true},
                                                            {"restitution", "Restitution and breakup", 10, true}}};
  return scenarios;
}

std::span<const VolumeScenario> volume_scenarios() {
  static constexpr std::array<VolumeScenario, 7> scenarios{{{"heartbeat", "A normal beat"},
                                                            {"tachycardia", "Tachycardia"},
                                                            {"fibrillation", "Fibrillation"},
                                                            {"scroll", "A scroll wave"},
                                                            {"ring", "A scroll ring"},
                                                            {"twist", "Breakup by fibre rotation"},
                                                            {"niederer", "Niederer's benchmark"}}};
  return scenarios;
}

Scenario load_scenario(const std::string& name_or_path) {
  std::vector<std::string_view> names;
  for (const auto& [name, scenario] : built_in_scenarios()) {
    if (name == name_or_path) return scenario;
    names.emplace_back(name);
  }
  for (const ModelScenario& entry : model_scenarios()) {
    if (entry.name == name_or_path) return embedded_scenario(entry.name);
    names.push_back(entry.name);
  }
  for (const VolumeScenario& entry : volume_scenarios()) {
    if (entry.name == name_or_path) return embedded_scenario(entry.name);
    names.push_back(entry.name);
  }
  if (std::error_code ignored; !std::filesystem::exists(name_or_path, ignored)) {
    refuse("'{}' is neither a file nor a built-in scenario ({})", name_or_path, fmt::join(names, ", "));
  }
  if (lower_case_extension(name_or_path) == model_extension) return spiral_scenario(read_cell_model(name_or_path));
  if (is_vtk_file(name_or_path)) return scenario_for_shape(name_or_path);
  return read_scenario_file(name_or_path);
}

Scenario load_scenario(const std::string& name_or_path, std::optional<long long> n) {
  Scenario scenario = load_scenario(name_or_path);
  check_grid_size(n.value_or(scenario.n));
  scenario.n = static_cast<int>(n.value_or(scenario.n));
  if (n) scenario.cpu_n.reset();
  return scenario;
}

Scenario scenario_for_model(const std::string& name_or_path) {
  if (name_or_path == aliev_panfilov_name) return load_scenario("classic");
  if (cell::find_built_in_model(name_or_path) != nullptr) return load_scenario(name_or_path);
  if (std::error_code ignored; !std::filesystem::exists(name_or_path, ignored)) {
    std::vector<std::string_view> names;
    for (const cell::BuiltInModel& model : cell::built_in_models()) names.push_back(model.name);
    refuse("'{}' is neither a file nor a built-in model ({})", name_or_path, fmt::join(names, ", "));
  }
  return spiral_scenario(read_cell_model(name_or_path));
}

}  // namespace rotor::cardiac
