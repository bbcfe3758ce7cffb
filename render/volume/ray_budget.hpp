#pragma once

#include <functional>
#include <optional>

#include "render/gl_object.hpp"

namespace rotor::render {

// Whether the CPU does the graphics driver's work.
bool is_software_driver();

// What one ray of a pass costs, learnt from timings. One slow pass, as when the driver compiles it, counts for little.
class RayCost {
 public:
  double seconds() const { return seconds_; }
  // Runs the pass. A card is not waited for, so its time counts from the next call.
  void measure(double rays, const std::function<void()>& pass);

 private:
  void observe(double seconds);

  double seconds_ = is_software_driver() ? 1e-7 : 3e-9;
  std::optional<GlObject> query_;
  double rays_in_query_ = 0;
};

// How many rays to cast along a pixel. It holds to its choice while it can, since a change has all rays cast anew.
class RayDensity {
 public:
  // `load` is the share of the allowed time that a ray for each pixel would take.
  double choose(double load);

 private:
  std::size_t chosen_ = 0;
};

}  // namespace rotor::render
