#pragma once

#include <span>

#include "sim/cardiac/tissue/grid.hpp"
#include "sim/flow/heart/split.hpp"
#include "sim/flow/trace.hpp"

namespace rotor::flow {

// A tissue's rows, shared out among places.
struct Decomposition {
  struct Part {
    cardiac::Band band;
    int place;
  };

  int depth;                // steps in a pass, and so rows in a halo
  std::vector<Part> parts;  // from the top down; the CPU's is last
};

// A place's rows go by its multiprocessors. Every strip has room for two halos: on a small grid the passes are shorter
// than best_depth, and on a tiny one the strips are fewer than asked.
Decomposition cut_into_strips(int n, int best_depth, const Split& split, std::span<const Place> places);
// The same for threads, any of which may take any strip.
Decomposition cut_evenly(int n, int best_depth, int strips);

}  // namespace rotor::flow
