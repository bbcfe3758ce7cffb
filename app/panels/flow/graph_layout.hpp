#pragma once

#include "app/ui/widget_rects.hpp"
#include "sim/flow/trace.hpp"

namespace rotor::app::dataflow {

// Steps that could run side by side share a level. Few levels run down the area and many run across it.
struct GraphLayout {
  bool downwards = true;
  std::vector<ui::Rect> boxes;  // for each step; a taskwait's spans its level
};

GraphLayout lay_out_graph(const flow::Trace& trace, ui::Rect area, ImVec2 max_box);

}  // namespace rotor::app::dataflow
