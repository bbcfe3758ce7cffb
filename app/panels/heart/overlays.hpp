#pragma once

#include "app/panels/heart/tissue_picture.hpp"

namespace rotor::app::heart {

inline constexpr ImU32 overlay_plate = IM_COL32(10, 12, 18, 200);

// Blocks, trails, tips, pacemakers, probes and the time, as far as they are switched on.
void draw_overlays(const Scene& scene);

// A circle that shows on any colour.
void draw_ring(ImDrawList& list, ImVec2 centre, float radius, ImU32 colour, float thickness);

}  // namespace rotor::app::heart
