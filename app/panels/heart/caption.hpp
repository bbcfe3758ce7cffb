#pragma once

#include "sim/cardiac/model/scenario.hpp"

// The words at the top of the column beside the tissue.
namespace rotor::app::heart {

// On one line, with the whole of it as a tooltip where it had to be cut.
void draw_title(std::string title);
// What to watch and try. Text that is too long for the height gets smaller, and then scrolls.
void draw_caption(const cardiac::Scenario& scenario, float max_height);

}  // namespace rotor::app::heart
