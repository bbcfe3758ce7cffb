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
  template <class T>
  T* scratch(Place place, std::size_t count);
  template <class Job>
  Reduction reduce(Place place, const Job& job, int side);

  Memory host_scratch_;
  Memory gpu_scratch_;
};

}  // namespace rotor::cardiac
