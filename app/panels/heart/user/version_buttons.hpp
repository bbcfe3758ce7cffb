#pragma once

#include "app/panels/heart/heart.hpp"

namespace rotor::app::heart {

std::string title_of(const check::Result& result);
// "is right"
std::string verdict_in_words(const check::Result& result);
ImU32 colour_of(const check::Result& result);

// A wide button for each version of the open file.
void draw_version_row(Heart& heart);
// For the page of controls: a button for each of the user's versions, or one that leads to opening a file.
void draw_users_versions(Heart& heart);

}  // namespace rotor::app::heart
