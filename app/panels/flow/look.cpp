#include "app/panels/flow/look.hpp"

#include <fmt/ranges.h>
#include <imgui_internal.h>

#include <algorithm>

#include "sim/flow/analysis.hpp"
#include "sim/flow/summary.hpp"
#include "support/units.hpp"

namespace rotor::app::dataflow {
namespace {

// The first of the series is the accent, which is kept for copies.
ImU32 series_colour(std::size_t index) {
  const auto& series = ui::palette().series;
  return series[1 + index % (series.size() - 1)];
}

std::string_view kind_of(std::string_view name) {
  const std::size_t space = name.find(' ');
  return name.substr(0, space == std::string_view::npos ? 0 : space);
}

std::string describe(const flow::Trace& trace, int index) {
  const flow::Step& step = trace.steps[index];
  std::string text = fmt::format("{}, for {}", headline_of(trace, step), format_seconds(step.end - step.start));
  for (const auto& [mode, word] :
       {std::pair{flow::Mode::in, "in"}, {flow::Mode::out, "out"}, {flow::Mode::inout, "inout"}}) {
    std::vector<std::string_view> names;
    for (const flow::Access& access : step.accesses) {
      if (access.mode == mode && !step.is_wait()) names.push_back(trace.data[access.data].name);
    }
    constexpr std::size_t max_named = 16;
    if (names.size() > max_named) {
      names.resize(max_named);
      names.emplace_back("…");
    }
    if (!names.empty()) text += fmt::format("\n{}: {}", word, fmt::join(names, ", "));
  }
  return text + "\n" + flow::explain(trace, index);
}

}  // namespace

ImU32 colour_of_memory(int memory) { return series_colour(memory); }

TaskColours::TaskColours(const flow::Trace& trace) : trace_(trace) {
  std::vector<bool> used(trace.memories.size());
  for (const flow::Step& step : trace.steps) {
    if (step.is_wait()) continue;
    used[trace.places[step.place].memory] = true;
    const std::string_view kind = kind_of(step.name);
    if (legend_.size() < ui::palette().series.size() && std::ranges::count(legend_, kind, &Key::name) == 0)
      legend_.push_back({std::string(kind), series_colour(legend_.size())});
  }
  by_kind_ = legend_.size() > 1 && legend_.size() < ui::palette().series.size();
  if (by_kind_) return;
  legend_.clear();
  for (int memory = 0; memory < std::ssize(used); ++memory) {
    if (used[memory]) legend_.push_back({trace.memories[memory], colour_of_memory(memory)});
  }
}

ImU32 TaskColours::of(const flow::Step& task) const {
  return by_kind_ ? std::ranges::find(legend_, kind_of(task.name), &Key::name)->colour
                  : colour_of_memory(trace_.places[task.place].memory);
}

ui::Rect add_canvas(const char* name, float height) {
  const ImVec2 room = ImGui::GetContentRegionAvail();
  ImGui::InvisibleButton(name, ImMax(ImVec2(room.x, height > 0 ? height : room.y - 1), {1, 1}));
  ui::name_widget(name);
  return {ImGui::GetItemRectMin(), ImGui::GetItemRectMax()};
}

bool label_box(ui::Rect box, std::string_view name, float max_size, ImU32 colour) {
  const float size = std::min(max_size, box.size().y - ui::px(2));
  if (size < ui::px(15)) return false;
  const std::string_view kind = kind_of(name);
  for (const std::string_view words : {name, kind.empty() ? name : name.substr(kind.size() + 1)}) {
    if (ui::text_width(words, size, ui::Face::bold) + ui::px(6) > box.size().x) continue;
    ui::draw_label(*ImGui::GetWindowDrawList(), words, box.centre(), {0.5F, 0.5F}, size, colour);
    return true;
  }
  return false;
}

bool draw_task(const TracePlayer& player, int step, ui::Rect box, ImU32 colour, float rounding, float text_size) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const ui::Palette& colours = ui::palette();
  const bool done = step < player.steps_done();
  list.AddRectFilled(box.min, box.max, done ? colour : colours.card, rounding);
  if (!done) list.AddRect(box.min, box.max, ui::with_alpha(colour, 0.7F), rounding, 0, ui::px(2));
  if (step == player.current() || step == player.pointed()) {
    const ImVec2 gap = ui::px(3, 3);
    list.AddRect(box.min - gap, box.max + gap, colours.text, rounding + gap.x, 0,
                 ui::px(step == player.current() ? 3 : 1.5F));
  }
  return label_box(box, player.trace()->steps[step].name, text_size, done ? colours.on_accent : colours.muted);
}

std::vector<int> marked_steps(const TracePlayer& player) {
  if (!player.display.critical_path || !flow::ran_on_threads(*player.trace())) return {};
  std::vector<int> path = flow::critical_path_of(*player.trace());
  std::erase_if(path, [&](int step) { return step >= player.steps_done(); });
  return path;
}

void mark_critical(ui::Rect box, float rounding) {
  const ImVec2 gap = ui::px(2, 2);
  ImGui::GetWindowDrawList()->AddRect(box.min - gap, box.max + gap, ui::palette().text, rounding + gap.x, 0, ui::px(5));
}

void handle_pointer(TracePlayer& player, int step, ui::Rect box) {
  if (!ImGui::IsItemHovered() || !box.contains(ImGui::GetMousePos())) return;
  player.point_at(step);
  if (player.pointed() == step) ui::tooltip(describe(*player.trace(), step));
  if (ImGui::IsItemClicked()) player.go_to(step + 1);
}

std::string headline_of(const flow::Trace& trace, const flow::Step& step) {
  return step.is_wait() ? step.name : fmt::format("{} on {}", step.name, trace.places[step.place].name);
}

}  // namespace rotor::app::dataflow
