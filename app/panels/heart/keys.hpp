#pragma once

#include "app/panels/heart/exporter.hpp"
#include "app/panels/heart/measurements.hpp"

namespace rotor::app::heart {

// Enough to give either lecture with the controls hidden.
std::vector<Shortcut> heart_shortcuts(Heart& heart, Exporter& exporter, Measurements& measurements);

}  // namespace rotor::app::heart
