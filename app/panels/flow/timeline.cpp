#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "app/panels/flow/look.hpp"
#include "app/panels/flow/views.hpp"
#include "app/panels/flow/visible_bars.hpp"
#include "app/ui/charts.hpp"
#include "sim/flow/analysis.hpp"
#include "support/csv.hpp"

// When each task and each copy ran: a lane for each place, and one for the copies into each memory.
namespace rotor::app::dataflow {
namespace {

constexpr float axis_height = 26, names_width = 200;
constexpr int max_named_beside = 16;

struct Lanes {
  explicit Lanes(const flow::Trace& trace) : of_place(trace.places.size(), -1), into_memory(trace.memories.size(), -1) {
    // The lesson keeps its lanes wherever its tasks are moved.
    const bool all = has_memory_view(trace);
    for (const flow::Step& step : trace.steps) {
      if (!step.is_wait()) of_place[step.place] = 0;
      for (const flow::Copy& copy : step.copies) into_memory[copy.to] = 0;
    }
    for (std::size_t place = 0; place < of_place.size(); ++place) {
      if (all || of_place[place] == 0) of_place[place] = add(trace.places[place].name);
      if (!flow::ran_on_threads(trace)) continue;
      if (of_place[place] < 0) of_place[place] = add(trace.places[place].name);
      names.back() += fmt::format(", {:.0f}% idle", 100 * flow::idle_share_of(trace, static_cast<int>(place)));
    }
    for (std::size_t memory = 0; memory < into_memory.size(); ++memory) {
      if (all || into_memory[memory] == 0)
        into_memory[memory] = add((trace.program == "ranks" ? "Halos to " : "Copies to ") + trace.memories[memory]);
    }
  }

  int add(std::string name) {
    names.push_back(std::move(name));
    return static_cast<int>(names.size()) - 1;
  }

  std::vector<int> of_place, into_memory;
  std::vector<std::string> names;
};

struct Chart {
  ui::Rect area;
  double seconds;
  float lane_height;

  float x_of(double time) const { return std::round(area.min.x + area.size().x * static_cast<float>(time / seconds)); }

  // However short, a bar stays wide enough to see.
  ui::Rect bar(int lane, double start, double end) const {
    const float top = area.min.y + lane_height * static_cast<float>(lane), margin = std::round(0.09F * lane_height);
    return {{x_of(start), std::round(top) + margin},
            {std::max(x_of(end) - 1, x_of(start) + ui::px(4)), std::round(top + lane_height) - margin}};
  }
};

void draw_frame(const Chart& chart, const Lanes& lanes, float left) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const ui::Palette& colours = ui::palette();
  for (int lane = 0; lane < std::ssize(lanes.names); ++lane) {
    const ui::Rect strip = chart.bar(lane, 0, chart.seconds);
    list.AddRectFilled(strip.min, strip.max, ui::with_alpha(colours.page, 0.55F), ui::px(4));
    const bool copies = std::ranges::count(lanes.into_memory, lane) != 0;
    list.PushClipRect({left, chart.area.min.y}, {chart.area.min.x, chart.area.max.y}, true);
    ui::draw_label(list, lanes.names[lane], {left, strip.centre().y}, {0, 0.5F},
                   std::min(ui::px(ui::body_text - 1), chart.lane_height), copies ? colours.accent : colours.text, 0,
                   ui::Face::regular);
    list.PopClipRect();
  }
  // 1, 2 or 5 times a power of ten.
  const double rough = chart.seconds / 8, power = std::pow(10, std::floor(std::log10(rough)));
  const double tick = power * (rough > 5 * power ? 10 : rough > 2 * power ? 5 : 2);
  const bool micro = chart.seconds < 1e-3;
  for (int i = 0; i * tick < 0.98 * chart.seconds; ++i) {
    const float x = chart.x_of(i * tick);
    list.AddLine({x, chart.area.min.y}, {x, chart.area.max.y + ui::px(3)}, ui::with_alpha(colours.line, 0.7F));
    ui::draw_label(list, fmt::format("{:g} {}", i * tick * (micro ? 1e6 : 1e3), micro ? "µs" : "ms"),
                   {x, chart.area.max.y + ui::px(5)}, {0.5F, 0}, ui::px(ui::small_text), colours.muted, 0,
                   ui::Face::regular);
  }
}

// A file may hold many more tasks and copies than the chart has pixels, so only what can be seen is drawn.
class Bars {
 public:
  explicit Bars(const Chart& chart)
      : chart_(chart),
        left_(chart.x_of(0)),
        least_width_(static_cast<int>(ui::px(4))),
        columns_(column_of(chart.seconds) + least_width_) {}

  void add(int lane, double start, double end, int step, int data = -1) {
    const int begin = column_of(start);
    bars_.push_back({lane, begin, std::max(column_of(end) - 1, begin + least_width_), static_cast<int>(items_.size())});
    items_.emplace_back(step, data);
    lanes_ = std::max(lanes_, lane + 1);
  }

  // The data is that of a copy, or -1 for a task.
  void for_each_visible(const std::function<void(ui::Rect box, int step, int data)>& visit) const {
    for (const Bar& piece : visible_pieces(bars_, lanes_, columns_)) {
      ui::Rect box = chart_.bar(piece.lane, 0, 0);
      box.min.x = left_ + static_cast<float>(piece.begin);
      box.max.x = left_ + static_cast<float>(piece.end);
      visit(box, items_[piece.item].first, items_[piece.item].second);
    }
  }

 private:
  int column_of(double time) const { return std::max(static_cast<int>(chart_.x_of(time) - left_), 0); }

  const Chart& chart_;
  float left_;
  int least_width_;
  int columns_;
  int lanes_ = 0;
  std::vector<Bar> bars_;
  std::vector<std::pair<int, int>> items_;
};

Bars bars_of(const TracePlayer& player, const Chart& chart, const Lanes& lanes) {
  Bars bars(chart);
  const auto add = [&](int index) {
    const flow::Step& step = player.trace()->steps[index];
    if (!step.is_wait()) bars.add(lanes.of_place[step.place], step.start, step.end, index);
    // Copies to come stay hidden, so that a class can guess them.
    if (index >= player.steps_done()) return;
    for (const flow::Copy& copy : step.copies)
      bars.add(lanes.into_memory[copy.to], copy.start, copy.end, index, copy.data);
  };
  for (int index = 0; index < player.steps(); ++index) {
    if (index != player.current()) add(index);
  }
  if (player.current() >= 0) add(player.current());
  return bars;
}

void draw_copy(const TracePlayer& player, int step, int data, ui::Rect box) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const ui::Palette& colours = ui::palette();
  list.AddRectFilled(box.min, box.max, colours.accent, box.size().x < ui::px(4) ? 0 : ui::px(4));
  if (box.size().x <= ui::px(8)) return;
  const bool lit = step == player.current() || step == player.pointed();
  list.AddRect(box.min, box.max, lit ? colours.text : colours.card, ui::px(4), 0, lit ? ui::px(2) : 1);
  if (const std::string& name = player.trace()->data[data].name;
      ui::text_width(name, ui::px(ui::body_text), ui::Face::bold) + ui::px(6) < box.size().x) {
    label_box(box, name, ui::px(ui::body_text), colours.on_accent);
  }
}

struct NarrowTask {
  std::string name;
  ui::Rect box;
  ImU32 colour;
};

// The lesson's kernels are too brief to hold their names, so each cluster of them gets its names at its side.
void label_beside(const std::vector<NarrowTask>& narrow_tasks, ui::Rect area) {
  const float size = ui::px(ui::body_text), gap = ui::px(10);
  for (auto first = narrow_tasks.begin(), next = first; first != narrow_tasks.end(); first = next) {
    std::string names;
    float right = first->box.max.x;
    for (; next != narrow_tasks.end() && next->box.min.y == first->box.min.y && next->box.min.x < right + 4 * size;
         ++next) {
      names += (names.empty() ? "" : ", ") + next->name;
      right = next->box.max.x;
    }
    const bool at_left = first->box.min.x - gap - ui::text_width(names, size, ui::Face::bold) > area.min.x;
    ui::draw_label(*ImGui::GetWindowDrawList(), names,
                   {at_left ? first->box.min.x - gap : right + gap, first->box.centre().y},
                   {at_left ? 1.0F : 0.0F, 0.5F}, size, first->colour);
  }
}

std::string timeline_csv(const flow::Trace& trace, const Lanes& lanes) {
  std::string csv = csv_line("lane", "name", "start_seconds", "end_seconds");
  for (const flow::Step& step : trace.steps) {
    for (const flow::Copy& copy : step.copies)
      csv += csv_line(lanes.names[lanes.into_memory[copy.to]], trace.data[copy.data].name, copy.start, copy.end);
    csv += csv_line(step.is_wait() ? "" : lanes.names[lanes.of_place[step.place]], step.name, step.start, step.end);
  }
  return csv;
}

// Tasks and barriers have one axis, so that the gain shows.
double seconds_shown(const flow::Trace& trace) {
  const auto barriers = trace.figures.find("seconds_with_barriers");
  const double duration = std::max(flow::duration_of(trace), 1e-6);
  return barriers != trace.figures.end() ? std::clamp(barriers->second, duration, 10 * duration) : duration;
}

// Behind the tasks, so that what is left of it is the idle time.
void tint_lanes(const Chart& chart, const Lanes& lanes, double end) {
  for (const int lane : lanes.of_place) {
    const ui::Rect strip = chart.bar(lane, 0, end);
    ImGui::GetWindowDrawList()->AddRectFilled(strip.min, strip.max, ui::with_alpha(ui::palette().danger, 0.3F),
                                              ui::px(4));
  }
}

}  // namespace

float timeline_height(const flow::Trace& trace) {
  const float lanes = static_cast<float>(Lanes(trace).names.size());
  return ui::px(std::clamp(lanes * 42, 84.0F, 140 + 12 * std::min(lanes, 12.0F)) + axis_height);
}

void draw_timeline(TracePlayer& player, float height) {
  const flow::Trace& trace = *player.trace();
  const Lanes lanes(trace);
  const TaskColours colours(trace);
  const ui::Rect canvas = add_canvas("Timeline", height);
  const ui::Rect area{canvas.min + ui::px(names_width, 0), canvas.max - ui::px(8, axis_height)};
  const Chart chart{area, seconds_shown(trace),
                    area.size().y / static_cast<float>(std::max<std::size_t>(lanes.names.size(), 1))};
  draw_frame(chart, lanes, canvas.min.x);
  if (flow::ran_on_threads(trace) && player.steps_done() == player.steps())
    tint_lanes(chart, lanes, flow::duration_of(trace));
  ui::offer_chart("timeline", canvas, [&] { return timeline_csv(trace, lanes); });
  std::vector<bool> labelled(trace.steps.size());
  bars_of(player, chart, lanes).for_each_visible([&](ui::Rect box, int step, int data) {
    if (data >= 0) {
      draw_copy(player, step, data, box);
    } else if (draw_task(player, step, box, colours.of(trace.steps[step]), ui::px(4), ui::px(ui::body_text))) {
      labelled[step] = true;
    }
    handle_pointer(player, step, box);
  });
  for (const int index : marked_steps(player)) {
    const flow::Step& step = trace.steps[index];
    mark_critical(chart.bar(lanes.of_place[step.place], step.start, step.end), ui::px(4));
  }
  std::vector<NarrowTask> unlabelled;
  for (int index = 0; index < player.steps(); ++index) {
    const flow::Step& step = trace.steps[index];
    if (step.is_wait()) {
      const ImU32 colour = index == player.current()     ? ui::palette().text
                           : index < player.steps_done() ? ui::palette().muted
                                                         : ui::palette().line;
      ImGui::GetWindowDrawList()->AddLine({chart.x_of(step.end), area.min.y}, {chart.x_of(step.end), area.max.y},
                                          colour, ui::px(4));
    } else if (!labelled[index] && has_memory_view(trace) && player.steps() <= max_named_beside) {
      unlabelled.push_back({step.name, chart.bar(lanes.of_place[step.place], step.start, step.end), colours.of(step)});
    }
  }
  label_beside(unlabelled, area);
}

}  // namespace rotor::app::dataflow
