#pragma once

#include <span>

#include "app/shell/key_press.hpp"
#include "app/shell/panel.hpp"

namespace rotor::app {

// Runs those with the likeliest of the press's chords that any of them has.
void run_shortcuts(const KeyPress& press, std::span<const Shortcut> shortcuts);

// The overlay that lists them. Any click closes it.
void draw_help(bool& open, const std::string& panel_title, std::span<const Shortcut> panel,
               std::span<const Shortcut> everywhere);

}  // namespace rotor::app
