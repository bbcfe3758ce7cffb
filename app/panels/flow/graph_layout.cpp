#include "app/panels/flow/graph_layout.hpp"

#include <algorithm>

#include "sim/flow/analysis.hpp"

namespace rotor::app::dataflow {

GraphLayout lay_out_graph(const flow::Trace& trace, ui::Rect area, ImVec2 largest_box) {
  constexpr int most_levels_downwards = 9;
  const std::vector<int> levels = flow::levels_of(trace);
  std::vector<int> sizes(std::ranges::max(levels) + 1), placed(sizes.size());
  for (const int level : levels) ++sizes[level];

  GraphLayout layout{.downwards = std::ssize(sizes) <= most_levels_downwards};
  // From here on x runs within a level, and y from one to the next.
  const auto turned = [&](ImVec2 point) { return layout.downwards ? point : ImVec2(point.y, point.x); };
  const ImVec2 room = turned(area.size()), largest = turned(largest_box);
  const ImVec2 cell = room / ImVec2(static_cast<float>(std::ranges::max(sizes)), static_cast<float>(sizes.size()));
  ImVec2 box(std::min(0.86F * cell.x, largest.x), std::min((layout.downwards ? 0.56F : 0.7F) * cell.y, largest.y));
  if (!layout.downwards) box.x = std::min(box.x, 0.8F * box.y);

  for (std::size_t step = 0; step < levels.size(); ++step) {
    const int level = levels[step];
    const float share = room.x / static_cast<float>(sizes[level]),
                spacing = std::min(share, std::max(cell.x, 2.2F * box.x));
    const float from_middle = static_cast<float>(placed[level]++) - static_cast<float>(sizes[level] - 1) / 2;
    const ImVec2 centre(room.x / 2 + from_middle * spacing, (static_cast<float>(level) + 0.5F) * cell.y);
    const ImVec2 half = trace.steps[step].is_wait() ? ImVec2(room.x / 2, box.y / 2) : box / 2;
    layout.boxes.push_back({area.min + turned(centre - half), area.min + turned(centre + half)});
  }
  return layout;
}

}  // namespace rotor::app::dataflow
