#pragma once

#include <optional>
#include <span>

#include "app/ui/widget_rects.hpp"
#include "sim/check/finding.hpp"

namespace rotor::app::heart {

// A grid with the borders of its blocks, some cells in red, and a ring round one.
void draw_cell_map(ui::Rect square, int n, cardiac::BlockShape block, std::span<const check::Cell> red,
                   std::optional<check::Cell> ringed = std::nullopt);
// The cells that a finding spoils, with its own cell ringed.
void draw_witness(ui::Rect square, const check::Witness& witness);

}  // namespace rotor::app::heart
