#pragma once

#include "render/image.hpp"
#include "sim/cardiac/simulation/simulation.hpp"

namespace rotor::app {

// The potential at a pixel a cell, coloured on the CPU, so it needs no display.
render::Image tissue_image(cardiac::Simulation& simulation);

// What a picture of a run carries with it: the time, the parameters, and the scenario that repeats it.
render::ImageNotes image_notes(const cardiac::RunState& run_state, const cardiac::Setup& setup);

}  // namespace rotor::app
