#pragma once

#include <span>

#include "sim/cardiac/tissue/canvas.hpp"
#include "sim/cardiac/tissue/diagnostic_jobs.hpp"
#include "sim/cardiac/tissue/readings.hpp"
#include "sim/cardiac/tissue/tissue.hpp"

namespace rotor::cardiac {

// Measures and draws tissues where they lie, keeping its scratch memory between calls.
class Diagnostics {
 public:
  Norms norms(const Tissue& tissue);
  TipScan tip_scan(const Tissue& tissue);
  Signals signals(const Tissue& tissue, std::span<const Point> probes);
  long long scar_cells(const Tissue& tissue);
  void draw(const Tissue& tissue, const Canvas& canvas);

 private:
  template <template <class> class Job, class... Arguments>
  Reduction reduce(const Tissue& tissue, int side, Arguments... arguments);

  Memory scratch_;
};

}  // namespace rotor::cardiac
