#pragma once

#include <implot.h>

#include <functional>

#include "app/ui/theme.hpp"

namespace rotor::app::ui {

// A plot that is there to be looked at: a stray click or wheel cannot spoil it. A height of -1 takes what is left.
inline void plot(const char* id, float height, const std::function<void()>& contents,
                 ImPlotFlags flags = ImPlotFlags_NoLegend, float text_size = small_text) {
  const FontScope labels(Face::regular, text_size);
  constexpr ImPlotFlags inert =
      ImPlotFlags_NoTitle | ImPlotFlags_NoInputs | ImPlotFlags_NoMouseText | ImPlotFlags_NoFrame;
  if (!ImPlot::BeginPlot(id, {-1, height}, flags | inert)) return;
  contents();
  ImPlot::EndPlot();
}

inline void next_line(ImU32 colour, float design_weight = 3) {
  ImPlot::SetNextLineStyle(as_vec4(colour), px(design_weight));
}

}  // namespace rotor::app::ui
