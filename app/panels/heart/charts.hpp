#pragma once

#include "sim/cardiac/measure/campaign.hpp"

// Each fills the room that is left with what a campaign has measured so far.
namespace rotor::app::heart {

void draw_speedups(const cardiac::Campaign::Progress& measured);
void draw_shape_map(const cardiac::Campaign::Progress& measured);
void draw_roofline(const cardiac::Campaign::Progress& measured, cardiac::Place place);

// Null if there are no results.
const cardiac::BenchResult* fastest_of(const cardiac::Campaign::Progress& measured);

}  // namespace rotor::app::heart
