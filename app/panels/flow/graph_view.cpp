#include <imgui_internal.h>

#include <algorithm>
#include <ranges>

#include "app/panels/flow/graph_layout.hpp"
#include "app/panels/flow/look.hpp"
#include "app/panels/flow/views.hpp"

// The dependencies that the runtime found. A taskwait is a line that no task passes.
namespace rotor::app::dataflow {
namespace {

// Its tasks are drawn large, and its edges are named.
bool is_small(const flow::Trace& trace) {
  constexpr std::size_t few = 8;
  const auto simple = [](const flow::Step& step) { return step.accesses.size() <= few && step.after.size() <= few; };
  return trace.program == "lesson" && trace.steps.size() <= few && std::ranges::all_of(trace.steps, simple);
}

// So many edges would only be a grey sheet, and take a long time to draw.
bool is_crowded(const flow::Trace& trace) {
  constexpr std::size_t max_edges = 2000;
  std::size_t edges = 0;
  for (const flow::Step& step : trace.steps) edges += step.after.size();
  return edges > max_edges;
}

int steps_shown(const TracePlayer& player) { return player.display.growing ? player.steps_done() : player.steps(); }

void draw_legend(const TaskColours& colours, ImVec2 right_end) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const float size = ui::px(ui::small_text);
  for (const auto& [name, colour] : std::views::reverse(colours.legend())) {
    ui::draw_label(list, name, right_end, {1, 0.5F}, size, colour);
    right_end.x -= ui::text_width(name, size, ui::Face::bold) + ui::px(12);
    list.AddCircleFilled(right_end, ui::px(7), colour);
    right_end.x -= ui::px(24);
  }
}

// The data that both use and at least one writes.
std::string contested(const flow::Trace& trace, const flow::Step& earlier, const flow::Step& later) {
  std::string names;
  std::vector<flow::Access> accesses = later.accesses;
  std::ranges::sort(accesses, {}, &flow::Access::data);
  for (const flow::Access& mine : accesses) {
    const auto clashes = [&](const flow::Access& theirs) {
      return theirs.data == mine.data && (mine.mode != flow::Mode::in || theirs.mode != flow::Mode::in);
    };
    if (std::ranges::any_of(earlier.accesses, clashes))
      names += (names.empty() ? "" : ", ") + trace.data[mine.data].name;
  }
  return names;
}

struct Edge {
  ImVec2 from, to, heading;

  Edge(const GraphLayout& layout, int earlier, int later) : heading(layout.downwards ? ImVec2(0, 1) : ImVec2(1, 0)) {
    const ui::Rect &start = layout.boxes[earlier], &end = layout.boxes[later];
    from = start.centre() + start.size() * heading / 2;
    to = end.centre() - end.size() * heading / 2;
    // Arrows into one task end side by side.
    const ImVec2 across(heading.y, heading.x), reach = end.size() * across * 0.3F;
    const ImVec2 shift = ImClamp((from - to) * across * 0.25F, -reach, reach);
    to += shift;
    from -= shift;
  }

  // Clear of the curve: behind the start of a long edge, and beyond the end of a short one.
  void label(const std::string& words, ImU32 colour) const {
    const bool is_short = to.y - from.y < ui::px(70), at_right = (from.x < to.x - 1) == is_short;
    const ImVec2 at((is_short ? to.x : from.x) + ui::px(at_right ? 12 : -12), from.y);
    ui::draw_label(*ImGui::GetWindowDrawList(), words, at, {at_right ? 0.0F : 1.0F, 0}, ui::px(ui::small_text), colour);
  }

  void draw(ImU32 colour, float thickness) const {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const float gap = ImDot(to - from, heading), head = std::min(ui::px(7) + 1.5F * thickness, gap / 2.5F);
    const ImVec2 neck = to - heading * head, side = ImVec2(heading.y, heading.x) * (head * 0.5F),
                 pull = heading * (0.4F * (gap - head));
    list.AddBezierCubic(from, from + pull, neck - pull, neck, colour, thickness);
    list.AddTriangleFilled(to, neck + side, neck - side, colour);
  }
};

void draw_edges(const TracePlayer& player, const GraphLayout& layout) {
  const flow::Trace& trace = *player.trace();
  const ui::Palette& colours = ui::palette();
  const bool few = is_small(trace);
  // Those of the step in the spotlight come last, to lie on top.
  for (const bool lit : {false, true}) {
    if (!lit && is_crowded(trace)) continue;
    for (int step = 0; step < steps_shown(player); ++step) {
      if (trace.steps[step].is_wait() || lit != (step == player.current() || step == player.pointed())) continue;
      const ImU32 colour = lit ? colours.text
                           : step < player.steps_done()
                               ? ImAlphaBlendColors(colours.card, ui::with_alpha(colours.muted, 0.7F))
                               : colours.line;
      for (const int earlier : trace.steps[step].after) {
        const Edge edge(layout, earlier, step);
        edge.draw(colour, ui::px(lit || few ? 3 : 1.5F));
        if (few)
          edge.label(contested(trace, trace.steps[earlier], trace.steps[step]), lit ? colours.text : colours.muted);
      }
    }
  }
}

void draw_wait(const TracePlayer& player, int step, ui::Rect box, bool downwards) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const ui::Palette& colours = ui::palette();
  const bool lit = step == player.current() || step == player.pointed();
  const ImU32 colour = lit ? colours.text : step < player.steps_done() ? colours.muted : colours.line;
  const ImVec2 half = box.size() * (downwards ? ImVec2(0.5F, 0) : ImVec2(0, 0.5F));
  list.AddLine(box.centre() - half, box.centre() + half, colour, ui::px(4));
  // The names of barriers that stand side by side would run into each other.
  if (!downwards && !lit && step + 1 < player.steps()) return;
  ui::draw_label(list, player.trace()->steps[step].name, downwards ? box.centre() : ImVec2(box.max.x, box.min.y),
                 downwards ? ImVec2(0.5F, 0.5F) : ImVec2(1, 0), ui::px(ui::small_text),
                 lit ? colours.card : colours.text, lit ? colours.text : colours.control);
}

}  // namespace

void draw_graph(TracePlayer& player) {
  const flow::Trace& trace = *player.trace();
  const TaskColours colours(trace);
  const float right = ImGui::GetCursorScreenPos().x + ImGui::GetContentRegionAvail().x;
  ui::heading("Dependencies");
  draw_legend(colours, {right, (ImGui::GetItemRectMin().y + ImGui::GetItemRectMax().y) / 2});
  if (is_crowded(trace)) ui::note("Too many to draw: point at a task for its own.");
  const ui::Rect canvas = add_canvas("Graph");
  const GraphLayout layout = lay_out_graph(trace, {canvas.min + ui::px(4, 0), canvas.max - ui::px(4, 0)},
                                           is_small(trace) ? ui::px(110, 56) : ui::px(150, 48));
  draw_edges(player, layout);
  for (int step = 0; step < steps_shown(player); ++step) {
    const ui::Rect& box = layout.boxes[step];
    if (trace.steps[step].is_wait()) {
      draw_wait(player, step, box, layout.downwards);
    } else {
      const float text_size =
          std::min(ui::px(is_small(trace) ? 32 : 24), (layout.downwards ? 0.72F : 0.66F) * box.size().y);
      draw_task(player, step, box, colours.of(trace.steps[step]), 0.25F * box.size().y, text_size);
    }
    handle_pointer(player, step, box);
  }
  for (const int step : marked_steps(player)) mark_critical(layout.boxes[step], 0.25F * layout.boxes[step].size().y);
}

}  // namespace rotor::app::dataflow
