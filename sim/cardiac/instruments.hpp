#pragma once

#include <span>

#include "sim/cardiac/canvas.hpp"
#include "sim/cardiac/readings.hpp"
#include "sim/cardiac/survey_jobs.hpp"
#include "sim/cardiac/tissue.hpp"

namespace rotor::cardiac {

// Measures and draws tissues where they lie, keeping its scratch memory between calls.
class Instruments {
 public:
  Norms norms(const Tissue& tissue);
  Survey survey(const Tissue& tissue);
  Vitals vitals(const Tissue& tissue, std::span<const Point> probes);
  long long scar_cells(const Tissue& tissue);
  void draw(const Tissue& tissue, const Canvas& canvas);

 private:
  template <class T>
  T* scratch(Place place, std::size_t count);
  template <class Job>
  Tally tally(Place place, const Job& job, int side);

  Memory host_scratch_;
  Memory gpu_scratch_;
};

}  // namespace rotor::cardiac
