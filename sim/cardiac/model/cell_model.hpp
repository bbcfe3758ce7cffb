#pragma once

#include <filesystem>

#include "sim/cardiac/model/scenario.hpp"
#include "sim/cell/settings.hpp"

namespace rotor::cardiac {

// The name under which the hand-written kernels' model is known.
inline constexpr std::string_view aliev_panfilov_name = "aliev-panfilov";

// A model's equations, and all that a tissue of it has to know. Making one runs a few beats, which takes up to seconds.
struct CellModel {
  cell::ModelPtr equations;
  std::string title;
  std::string built_in;        // its name, if it is one of those and unchanged
  std::filesystem::path file;  // where it was read from, if anywhere
  // With a dx that is as coarse as a wave allows, so that a spiral fits on a small grid.
  cell::TissueSettings settings;
  FieldSet fields;
  Scales scales;
  // For each state, its values at even steps through a fast beat and the recovery after it.
  std::vector<std::vector<double>> beat;
};

using CellModelPtr = std::shared_ptr<const CellModel>;

// All of these throw InputError at a model that cannot be a tissue.
CellModelPtr built_in_cell_model(std::string_view name);
CellModelPtr read_cell_model(const std::filesystem::path& file);
// With the potential that a stimulus sets, it takes even a model whose single cell blows up.
CellModelPtr parse_cell_model(std::string_view text, const std::string& origin, std::optional<double> stimulus = {});

Dynamics default_dynamics(CellModelPtr model);
// A sheet that is just large enough, with a spiral on it.
Scenario spiral_scenario(const CellModelPtr& model);
// Turns such a scenario's sheet into a volume of this width, with the shape's own fibres and a grid that suits both.
void give_shape(Scenario& scenario, const Anatomy& anatomy, double width);

// The text of a scenario's model, with its constants as they are now.
std::string equations_of(const Scenario& scenario);

// What a running tissue takes on when its equations change.
struct ModelChange {
  Dynamics dynamics;
  double longest_dt;
};
// It is quick if the states and the header are those of the scenario's model. Throws cell::ModelError for bad text.
ModelChange edited_model(const Scenario& scenario, std::string_view text);

}  // namespace rotor::cardiac
