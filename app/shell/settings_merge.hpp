#pragma once

#include "app/shell/settings.hpp"

namespace rotor::app {

// Saves those that differ from `before`. The others stay as they are on disk, where another window may have put them.
void save_changes(const Settings& settings, const Settings& before);

}  // namespace rotor::app
