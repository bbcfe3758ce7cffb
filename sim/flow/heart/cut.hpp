#pragma once

#include <span>

#include "sim/cardiac/grid.hpp"
#include "sim/cardiac/setup.hpp"
#include "sim/flow/trace.hpp"

namespace rotor::flow {

// A tissue's rows, shared out among places.
struct Cut {
  struct Part {
    cardiac::Band band;
    int place;
  };

  int depth;                // steps in a pass, and so rows in a halo
  std::vector<Part> parts;  // from the top down; the CPU's is last
};

// A place's rows go by its multiprocessors. Every strip has room for two halos: on a small grid the passes are shorter
// than best_depth, and on a tiny one the strips are fewer than asked.
Cut cut_into_strips(int n, int best_depth, const cardiac::Split& split, std::span<const Place> places);

}  // namespace rotor::flow
