#pragma once

#include <array>

#include "app/panels/membrane/controller.hpp"
#include "app/ui/widget_rects.hpp"
#include "sim/membrane/gpu_memory.hpp"

namespace rotor::app::psys {

// The two GPU simulators side by side: what host and device hold, what is copied when, and the kernels' times.
class SimulatorView {
 public:
  void draw(Controller& controller, ui::Rect area);

 private:
  SharedProblem problem_;
  std::array<std::optional<GpuMemory>, 2> memory_;  // by kind of engine, if it takes the problem
};

// The density experiment, as measured here or as recorded.
void draw_density(Controller& controller, ui::Rect area);

}  // namespace rotor::app::psys
