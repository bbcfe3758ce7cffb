#pragma once

#include <span>

#include "app/shell/panel.hpp"

namespace rotor::app {

// Runs the action of each key that was pressed, unless the user is typing or a dialog is open.
void run_shortcuts(std::span<const Shortcut> shortcuts);

// The overlay that lists them. Any click closes it.
void draw_help(bool& open, const std::string& panel_title, std::span<const Shortcut> panel,
               std::span<const Shortcut> everywhere);

}  // namespace rotor::app
