#include <fmt/format.h>
#include <imgui_internal.h>

#include <algorithm>
#include <set>

#include "app/panels/flow/look.hpp"
#include "app/panels/flow/views.hpp"
#include "sim/flow/analysis.hpp"

// Each array in each memory after the current step, and the copies that the step made.
namespace rotor::app::dataflow {
namespace {

constexpr std::size_t max_arrays = 5;

enum class State { absent, stale, valid };

State state_of(const TracePlayer& player, const flow::DataState& state, int memory) {
  const auto holds = [&](const flow::DataState& any) {
    return any.data == state.data && std::ranges::count(any.valid, memory) != 0;
  };
  if (holds(state)) return State::valid;
  const flow::Trace& trace = *player.trace();
  const bool held_before = std::any_of(trace.steps.begin(), trace.steps.begin() + player.steps_done(),
                                       [&](const flow::Step& step) { return std::ranges::any_of(step.states, holds); });
  return held_before || trace.data[state.data].home == memory ? State::stale : State::absent;
}

void draw_instance(const TracePlayer& player, const flow::DataState& datum, int memory, ui::Rect box) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const ui::Palette& colours = ui::palette();
  const State state = state_of(player, datum, memory);
  const float rounding = ui::px(12), small = ui::px(ui::small_text);
  if (state == State::absent) {
    list.AddRect(box.min, box.max, colours.line, rounding, 0, ui::px(2));
    return ui::draw_label(list, "no copy", box.centre(), {0.5F, 0.5F}, small, colours.muted, 0, ui::Face::regular);
  }
  const bool valid = state == State::valid;
  list.AddRectFilled(box.min, box.max, valid ? colour_of_memory(memory) : colours.control, rounding);
  const std::string& name = player.trace()->data[datum.data].name;
  const std::string words = datum.values.empty() ? name : fmt::format("{} = {:g}", name, datum.values[memory]);
  const float usual = std::min(ui::px(40), 0.42F * box.size().y);
  const float size =
      usual * std::min(1.0F, 0.9F * box.size().x / std::max(ui::text_width(words, usual, ui::Face::bold), 1.0F));
  const ImVec2 middle = box.centre() + ImVec2(0, 0.5F * (usual - small));
  ui::draw_label(list, words, middle, {0.5F, 1}, size, valid ? colours.on_accent : colours.muted);
  ui::draw_label(list, valid ? "valid" : "stale", middle, {0.5F, 0}, small, valid ? colours.on_accent : colours.danger);
}

void draw_arrow(ui::Rect from, ui::Rect to, float progress) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const ImU32 colour = ui::palette().accent;
  const float way = to.min.x > from.min.x ? 1 : -1, head = ui::px(20), margin = from.size().x / 2 + ui::px(8);
  const ImVec2 tail = from.centre() + ImVec2(way * margin, 0), goal = to.centre() - ImVec2(way * (margin + head), 0);
  const ImVec2 neck = ImLerp(tail, goal, progress);
  list.AddLine(tail, neck, colour, ui::px(10));
  list.AddTriangleFilled(neck + ImVec2(way * head, 0), neck + ImVec2(0, way * 0.8F * head),
                         neck - ImVec2(0, way * 0.8F * head), colour);
  ui::draw_label(list, "copy", (from.centre() + to.centre()) / 2 - ImVec2(0, head), {0.5F, 1}, ui::px(ui::small_text),
                 colour);
}

}  // namespace

bool has_memory_view(const flow::Trace& trace) {
  return trace.program == "lesson" && trace.memories.size() == 2 && !trace.data.empty() &&
         trace.data.size() <= max_arrays;
}

void draw_memories(const TracePlayer& player) {
  const flow::Trace& trace = *player.trace();
  ui::heading("Which copies are valid");
  ui::Rect canvas = add_canvas("Memories");
  const ui::Rect names = ui::cut_top(canvas, ui::px(ui::large_text));
  const float width = 0.4F * canvas.size().x, pitch = canvas.size().y / static_cast<float>(trace.data.size());
  const auto box_of = [&](int data, int memory) {
    const ImVec2 corner(memory == flow::host_memory ? canvas.min.x : canvas.max.x - width,
                        canvas.min.y + pitch * static_cast<float>(data));
    return ui::Rect{corner, corner + ImVec2(width, pitch - ui::px(14))};
  };
  const std::vector<flow::DataState> states = flow::states_after(trace, player.steps_done());
  for (int memory = 0; memory < std::ssize(trace.memories); ++memory) {
    ui::draw_label(*ImGui::GetWindowDrawList(), trace.memories[memory],
                   {box_of(0, memory).centre().x, names.centre().y}, {0.5F, 0.5F}, ui::px(ui::large_text),
                   colour_of_memory(memory));
    for (const flow::DataState& state : states) draw_instance(player, state, memory, box_of(state.data, memory));
  }
  if (player.current() < 0) return;
  const float rest = 1 - static_cast<float>(std::min(player.seconds_on_step() / copy_animation_seconds, 1.0));
  std::set<std::array<int, 3>> arrows;
  for (const flow::Copy& copy : trace.steps[player.current()].copies) arrows.insert({copy.data, copy.from, copy.to});
  for (const auto& [data, from, to] : arrows) draw_arrow(box_of(data, from), box_of(data, to), 1 - rest * rest);
}

}  // namespace rotor::app::dataflow
