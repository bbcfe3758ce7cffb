#pragma once

#include "sim/cardiac/measure/accesses.hpp"

// The parts of the warp view. Each is drawn at the cursor of the current card.
namespace rotor::app::heart {

// A box for each of the 32 lanes: active, idle, waiting or gone.
void draw_lanes(const emulator::LineStep& step, int ringed_lane = -1);
// In the room that is left, a map for each load and store: the cells that it touches, and their sectors or banks.
// A ring goes round the cell of one lane, if it has this address or none is given.
void draw_accesses(const cardiac::LaunchTrace& launch, const emulator::LineStep& step, int ringed_lane = -1,
                   std::optional<emulator::Address> ringed_address = {});
void draw_count_table(std::span<const std::pair<std::string, cardiac::AccessCounts>> versions,
                      const cardiac::Setup& setup);

}  // namespace rotor::app::heart
