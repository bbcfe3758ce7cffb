#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "sim/cell/settings.hpp"

namespace rotor::cell {

struct BuiltInModel {
  std::string_view name;   // "fenton-karma-3"
  std::string_view title;  // "Fenton-Karma, set 3"
  std::string_view citation;
  std::string_view file;              // in assets/cells/
  std::vector<double> parameter_set;  // replaces the file's first constants

  // Both are worked out on first use, from any thread.
  ModelPtr model() const;
  const TissueSettings& settings() const;
};

std::span<const BuiltInModel> built_in_models();
// Null if there is none of that name.
const BuiltInModel* find_built_in_model(std::string_view name);
// A built-in model's name, or a file's path. Anything else is an InputError that lists the names.
ModelPtr load_model(const std::string& name_or_file);

}  // namespace rotor::cell
