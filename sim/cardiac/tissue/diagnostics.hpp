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
  // Of the tips whose top left cell lies in an area.
  template <class Real>
  TipScan tip_scan(const Backend& backend, const Grid<Real>& grid, const FieldSet& fields, Area area);
  Signals signals(const Tissue& tissue, std::span<const Point> probes);
  long long scar_cells(const Tissue& tissue);
  LineProfile along(const Tissue& tissue, Line line);
  // From the least to the greatest value outside scar, of an array in the tissue's layout.
  Span extremes(const Tissue& tissue, const Memory& values);
  void draw(const Tissue& tissue, const Canvas& canvas);
  // With such an array, as shares of a span, in the place of E.
  void draw(const Tissue& tissue, const Memory& values, Span span, const Canvas& canvas);

 private:
  template <template <class> class Job, class... Arguments>
  Reduction reduce(const Tissue& tissue, Area area, Arguments... arguments);
  // These are in volume_diagnostics.cpp.
  TipScan filament_scan(const Tissue& tissue);
  Signals volume_signals(const Tissue& tissue, std::span<const Point> probes);
  LineProfile along_in_volume(const Tissue& tissue, Line line);
  void draw_volume(const Tissue& tissue, const Memory& values, Span span, const Canvas& canvas);

  Memory scratch_;
};

}  // namespace rotor::cardiac
