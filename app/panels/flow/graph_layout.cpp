#include "app/panels/flow/graph_layout.hpp"

#include <algorithm>
#include <map>

#include "sim/flow/analysis.hpp"

namespace rotor::app::dataflow {
namespace {

constexpr int max_levels_downwards = 9;

// Where each step lies within its level, counted in tracks from one side.
struct Tracks {
  int count;
  std::vector<float> of_step;
};

// In the program's order, about the middle, and with up to twice the room where there are few.
Tracks spread_evenly(const std::vector<int>& levels, const std::vector<int>& sizes) {
  Tracks tracks{std::ranges::max(sizes)};
  std::vector<int> placed(sizes.size());
  for (const int level : levels) {
    const auto size = static_cast<float>(sizes[level]), count = static_cast<float>(tracks.count);
    const float from_middle = static_cast<float>(placed[level]++) - (size - 1) / 2;
    tracks.of_step.push_back((count - 1) / 2 + from_middle * std::min(count / size, 2.0F));
  }
  return tracks;
}

// The tasks that write one datum keep to one track, so the long edges between them pass behind no other task.
Tracks follow_data(const flow::Trace& trace, const std::vector<int>& levels, const std::vector<int>& sizes) {
  std::map<int, std::vector<int>> writers;
  for (int step = 0; step < std::ssize(levels); ++step) {
    const std::vector<flow::Access>& accesses = trace.steps[step].accesses;
    const auto written =
        std::ranges::find_if(accesses, [](const flow::Access& access) { return access.mode != flow::Mode::in; });
    writers[written != accesses.end() ? written->data : -1 - step].push_back(step);
  }
  std::vector<std::vector<int>> chains;
  for (auto& [data, steps] : writers) {
    std::ranges::sort(steps, {}, [&](int step) { return levels[step]; });
    chains.push_back(std::move(steps));
  }
  std::ranges::sort(chains, {}, [&](const std::vector<int>& chain) {
    return std::tuple(chain.size() == 1, levels[chain.back()], chain.back());
  });

  Tracks tracks = spread_evenly(levels, sizes);
  std::vector<std::vector<std::pair<int, int>>> taken(tracks.count);  // the ranges of levels on each track
  for (const std::vector<int>& chain : chains) {
    const int first = levels[chain.front()], last = levels[chain.back()];
    const float wanted = chain.size() == 1 ? tracks.of_step[chain.front()] : 0;
    int best = -1;
    for (int track = 0; track < tracks.count; ++track) {
      if (std::ranges::any_of(taken[track], [&](auto range) { return range.first <= last && range.second >= first; }))
        continue;
      if (best < 0 || std::abs(static_cast<float>(track) - wanted) < std::abs(static_cast<float>(best) - wanted))
        best = track;
    }
    if (best < 0) {
      best = tracks.count++;
      taken.emplace_back();
    }
    taken[best].emplace_back(first, last);
    for (const int step : chain) tracks.of_step[step] = static_cast<float>(best);
  }
  return tracks;
}

}  // namespace

GraphLayout lay_out_graph(const flow::Trace& trace, ui::Rect area, ImVec2 max_box) {
  const std::vector<int> levels = flow::levels_of(trace);
  std::vector<int> sizes(std::ranges::max(levels) + 1);
  for (const int level : levels) ++sizes[level];
  GraphLayout layout{.downwards = std::ssize(sizes) <= max_levels_downwards};
  const bool updates_in_place = std::ranges::any_of(trace.steps, [](const flow::Step& step) {
    return std::ranges::count(step.accesses, flow::Mode::inout, &flow::Access::mode) != 0;
  });
  const Tracks tracks = updates_in_place ? follow_data(trace, levels, sizes) : spread_evenly(levels, sizes);

  // From here on x runs within a level, and y from one to the next.
  const auto turned = [&](ImVec2 point) { return layout.downwards ? point : ImVec2(point.y, point.x); };
  const ImVec2 room = turned(area.size()), largest = turned(max_box);
  const ImVec2 cell = room / ImVec2(static_cast<float>(tracks.count), static_cast<float>(sizes.size()));
  ImVec2 box(std::min(0.86F * cell.x, largest.x), std::min(0.6F * cell.y, largest.y));
  if (!layout.downwards) box.x = std::min(box.x, 0.85F * box.y);

  for (std::size_t step = 0; step < levels.size(); ++step) {
    const bool wait = trace.steps[step].is_wait();
    const ImVec2 centre(wait ? room.x / 2 : (tracks.of_step[step] + 0.5F) * cell.x,
                        (static_cast<float>(levels[step]) + 0.5F) * cell.y);
    const ImVec2 half = ImVec2(wait ? room.x : box.x, box.y) / 2;
    layout.boxes.push_back({area.min + turned(centre - half), area.min + turned(centre + half)});
  }
  return layout;
}

}  // namespace rotor::app::dataflow
