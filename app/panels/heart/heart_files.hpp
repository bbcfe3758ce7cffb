#pragma once

#include "app/panels/heart/heart.hpp"
#include "app/shell/file_panel.hpp"

namespace rotor::app::heart {

// Reads a scenario, a model, a shape or a saved state, as FilePanel::read does.
FilePanel::Show read_heart_file(Heart& heart, const std::filesystem::path& file);

}  // namespace rotor::app::heart
