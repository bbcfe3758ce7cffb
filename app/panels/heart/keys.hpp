#pragma once

#include "app/panels/heart/exporter.hpp"
#include "app/panels/heart/measurements.hpp"

namespace rotor::app::heart {

// Enough to give either lecture with the controls hidden.
std::vector<Shortcut> heart_shortcuts(Heart& heart, Exporter& exporter, Measurements& measurements);
// For a stage that has its own use for some keys.
void replace_shortcuts(std::vector<Shortcut>& keys, const std::vector<Shortcut>& replacements);

}  // namespace rotor::app::heart
