#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "app/panels/membrane/typesetting.hpp"
#include "app/panels/membrane/views.hpp"
#include "support/units.hpp"

namespace rotor::app::psys {
namespace {

// One stage's part of the bar. A stage of one step among a thousand is still wide enough for its name.
struct Segment {
  std::string name;
  std::int64_t from = 0, to = 0;
  float left = 0, right = 0;
};

std::int64_t known_end(const Snapshot& snapshot) {
  if (!snapshot.problem->stages.empty()) return snapshot.last_step.value_or(snapshot.problem->stages.back().last_step);
  const auto reached = std::max(static_cast<std::int64_t>(snapshot.history.back().step), snapshot.step);
  return snapshot.last_step.value_or(reached + 10);
}

std::vector<Segment> segments_of(const Snapshot& snapshot, ui::Rect bar) {
  std::vector<Segment> segments;
  for (const Stage& stage : snapshot.problem->stages) {
    segments.push_back({stage.name, segments.empty() ? 0 : segments.back().to, stage.last_step});
  }
  if (segments.empty()) segments.emplace_back();
  segments.back().to = std::max(known_end(snapshot), segments.back().from + 1);
  const auto min_width = [](const Segment& segment) {
    return ui::text_width(segment.name, ui::px(ui::body_text), ui::Face::bold) + ui::px(24);
  };
  float needed = 0;
  for (const Segment& segment : segments) needed += min_width(segment);
  const float squeeze = std::min(bar.size().x / needed, 1.0F), spare = bar.size().x - needed * squeeze;
  float x = bar.min.x;
  for (Segment& segment : segments) {
    segment.left = x;
    x += min_width(segment) * squeeze +
         spare * static_cast<float>(segment.to - segment.from) / static_cast<float>(segments.back().to);
    segment.right = x;
  }
  return segments;
}

float place_of(const std::vector<Segment>& segments, std::int64_t step) {
  const auto in = std::find_if(segments.begin(), segments.end() - 1, [&](const Segment& s) { return step <= s.to; });
  return std::lerp(in->left, in->right, static_cast<float>(step - in->from) / static_cast<float>(in->to - in->from));
}

std::int64_t step_at(const std::vector<Segment>& segments, float x) {
  const auto in = std::find_if(segments.begin(), segments.end() - 1, [&](const Segment& s) { return x <= s.right; });
  const float share = std::clamp((x - in->left) / (in->right - in->left), 0.0F, 1.0F);
  return in->from + std::lround(share * static_cast<float>(in->to - in->from));
}

// Short work shows nothing, or the bar would flicker at every step.
bool draw_progress(Controller& controller) {
  const Session::Status status = controller.status();
  if (status.activity == Session::Activity::Idle || status.seconds < 0.25) return false;
  const std::string doing =
      status.activity == Session::Activity::Comparing ? "Measuring"
      : status.activity == Session::Activity::RunningBatches
          ? fmt::format("{:.1f}% of {} batches", 100 * status.fraction, with_commas(controller.snapshot()->batches))
          : "Running";
  const float cancel_width = ui::px(110);
  ui::progress_bar(status.fraction, fmt::format("{}, {:.0f} s", doing, status.seconds),
                   std::max(ImGui::GetContentRegionAvail().x - cancel_width - ImGui::GetStyle().ItemSpacing.x, 1.0F));
  ImGui::SameLine();
  if (ui::button("Cancel", "Stop after this step (Space)", {cancel_width})) controller.stop();
  return true;
}

}  // namespace

const Stage* stage_of(const Snapshot& snapshot) {
  for (const Stage& stage : snapshot.problem->stages) {
    if (snapshot.step > 0 && snapshot.step <= stage.last_step) return &stage;
  }
  return nullptr;
}

Transport transport_of(Controller& controller) {
  const Snapshot* const snapshot = controller.snapshot().get();
  const char* at_start =
      snapshot != nullptr && snapshot->step == 0 && !controller.selecting() ? "This is the initial configuration" : "";
  const char* at_end = snapshot != nullptr && snapshot->answer ? "The system has halted" : "";
  const auto play_or_cancel = [&controller] {
    controller.status().activity == Session::Activity::Comparing ? controller.stop() : controller.toggle_playing();
  };
  return {controller.playing(),
          {[&controller] { controller.go_to(0); }, "Go to the initial configuration (R)", at_start},
          {[&controller] { controller.step_back(); },
           controller.in_halves ? "Half a step back (←)" : "One step back (←)", at_start},
          {play_or_cancel, "Step on a clock, or cancel a long run (Space)"},
          {[&controller] { controller.step_on(); }, controller.in_halves ? "Half a step on (→)" : "One step on (→)",
           at_end},
          {[&controller] { controller.run_to_end(); }, "Run at full speed until it halts (End)", at_end}};
}

void draw_transport(Controller& controller) {
  transport_of(controller).draw_buttons();
  if (draw_progress(controller)) return;
  if (controller.view == View::density) {
    if (controller.usable_recording() == nullptr && ui::button("Measure again", "Run the experiment once more"))
      controller.run_experiment();
    return;
  }
  if (is_about_engines(controller.view)) {
    if (controller.view == View::simulator) {
      if (ui::button("The experiment's formula", "The formula of the density experiment (X)"))
        controller.load_experiments_formula();
      ImGui::SameLine();
    }
    const bool comparable = best_kind(*controller.snapshot()->problem) == EngineKind::Specific;
    if (comparable && ui::button("Measure again", "Run every engine once more")) controller.compare();
    return;
  }
  if (ui::button("In halves", "Show each step's selection before its execution (H)",
                 {ui::px(118), controller.in_halves}))
    controller.toggle_halves();
  ImGui::SameLine();
  if (controller.snapshot()->steps_chosen_by_hand > 0) {
    if (ui::button("Forget choices", "Let the engine choose in every step again (Shift+C)"))
      controller.forget_choices();
    ImGui::SameLine();
  }
  ui::slider("Speed", controller.steps_per_second, 0.5, 200,
             fmt::format("{:.{}f} steps/s", controller.steps_per_second, controller.steps_per_second < 10 ? 1 : 0),
             "How fast Play goes (↑ ↓)", true);
}

void draw_timeline(Controller& controller) {
  const Snapshot& snapshot = *controller.snapshot();
  const ui::Palette& colours = ui::palette();
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const float counter_width = ui::px(250), size = ui::px(ui::body_text);
  ImGui::InvisibleButton("timeline", {std::max(ImGui::GetContentRegionAvail().x - counter_width, 1.0F), ui::px(42)});
  ui::name_widget("Timeline");
  const ui::Rect bar{ImGui::GetItemRectMin(), ImGui::GetItemRectMax()};
  const std::vector<Segment> segments = segments_of(snapshot, bar);
  const std::int64_t pointed = step_at(segments, ImGui::GetMousePos().x);
  if (ImGui::IsItemActivated() || (ImGui::IsItemActive() && ImGui::GetIO().MouseDelta.x != 0))
    controller.go_to(pointed);
  ui::tooltip(fmt::format("Go to step {}", pointed));

  const float now = place_of(segments, snapshot.step);
  for (const Segment& segment : segments) {
    const ui::Rect piece{{segment.left + ui::px(2), bar.min.y}, {segment.right - ui::px(2), bar.max.y}};
    list.AddRectFilled(piece.min, piece.max, colours.control, ui::px(8));
    list.PushClipRect(bar.min, {now, bar.max.y}, true);
    list.AddRectFilled(piece.min, piece.max, ui::with_alpha(colours.accent, 0.36F), ui::px(8));
    list.PopClipRect();
    const bool current = snapshot.step > segment.from && snapshot.step <= segment.to;
    ui::draw_label(list, ui::fitted(segment.name, size, piece.size().x), piece.centre(), {0.5F, 0.5F}, size,
                   snapshot.step > segment.from ? colours.text : colours.muted, 0,
                   current ? ui::Face::bold : ui::Face::regular);
  }
  // Notches above and below leave the stage's name readable.
  const float notch = ui::px(8);
  list.AddTriangleFilled({now - notch, bar.min.y - ui::px(3)}, {now + notch, bar.min.y - ui::px(3)},
                         {now, bar.min.y + notch}, colours.accent);
  list.AddTriangleFilled({now + notch, bar.max.y + ui::px(3)}, {now - notch, bar.max.y + ui::px(3)},
                         {now, bar.max.y - notch}, colours.accent);

  const bool end_is_known = snapshot.last_step || !snapshot.problem->stages.empty();
  const std::string counter = end_is_known ? fmt::format("step {} of {}", snapshot.step, known_end(snapshot))
                                           : fmt::format("step {}", snapshot.step);
  ui::draw_label(list, counter, {bar.max.x + counter_width, bar.centre().y}, {1, 0.5F}, ui::px(ui::large_text),
                 colours.text);
}

}  // namespace rotor::app::psys
