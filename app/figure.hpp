#pragma once

#include <string_view>
#include <vector>

#include "render/picture_strip.hpp"
#include "sim/cardiac/model/scenario.hpp"

// A strip of the tissue at chosen times, for the window and the command line alike.
namespace rotor::app {

// From "100, 250 400", in order. Throws InputError.
std::vector<double> parse_times(std::string_view text);
render::ColourBar potential_bar(const cardiac::Scenario& scenario);
std::string time_label(double time, const cardiac::Scenario& scenario);

}  // namespace rotor::app
