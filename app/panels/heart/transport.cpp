#include "app/panels/heart/transport.hpp"

#include <fmt/format.h>

#include "app/panels/heart/quantities.hpp"
#include "app/shell/transport.hpp"
#include "app/ui/widgets.hpp"
#include "support/units.hpp"

namespace rotor::app::heart {
namespace {

// The tip count is drawn on it, so that the breakup can be found at a glance.
void draw_timeline(Heart& heart) {
  const cardiac::Snapshot& snapshot = heart.snapshot();
  const std::vector<double>& times = snapshot.checkpoint_times;
  ImGui::InvisibleButton("timeline", {std::max(ImGui::GetContentRegionAvail().x, 1.0F), ImGui::GetFrameHeight()});
  ui::name_widget("Timeline");
  ui::tooltip(fmt::format("Drag to rewind, then Play to go on from there (← →). {} checkpoints are kept, in {} of {}.",
                          times.size(), format_bytes(snapshot.history_bytes), format_bytes(snapshot.history_budget)));
  const ui::Rect bar{ImGui::GetItemRectMin(), ImGui::GetItemRectMax()};
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(bar.min, bar.max, ui::palette().card, ImGui::GetStyle().FrameRounding);
  if (times.empty() || snapshot.racing()) {
    ui::draw_label(list, snapshot.racing() ? "End the race to rewind" : "This grid is too large to rewind",
                   bar.centre(), {0.5F, 0.5F}, ui::px(ui::small_text), ui::palette().muted, 0, ui::Face::regular);
    return;
  }

  const double now = heart.main().run_state.time, first = times.front(),
               last = std::max({times.back(), now, first + 1e-9});
  const float left = bar.min.x + ui::px(12), right = bar.max.x - ui::px(12), floor = bar.max.y - ui::px(7);
  const auto x_of = [&](double time) {
    return std::lerp(left, right, static_cast<float>(std::clamp((time - first) / (last - first), 0.0, 1.0)));
  };
  double max_tips = 4;
  for (const cardiac::TipCount& count : snapshot.tip_counts) max_tips = std::max(max_tips, count.tips);
  list.AddRectFilled({left, floor}, {right, floor + ui::px(3)}, ui::palette().line);
  list.AddRectFilled({left, floor}, {x_of(now), floor + ui::px(3)}, ui::palette().accent);
  float filled_to = left;
  for (const cardiac::TipCount& count : snapshot.tip_counts) {
    const float x = std::round(x_of(count.time)),
                height = static_cast<float>(count.tips / max_tips) * (bar.size().y - ui::px(12));
    if (x <= filled_to) continue;
    list.AddRectFilled({std::exchange(filled_to, x), floor - height}, {x, floor},
                       ui::with_alpha(ui::palette().accent, count.time <= now ? 0.5F : 0.2F));
  }
  list.AddRectFilled({x_of(now) - ui::px(4), bar.min.y + ui::px(3)}, {x_of(now) + ui::px(4), bar.max.y - ui::px(3)},
                     ui::palette().text, ui::px(4));

  // Each move copies a whole tissue, so the next waits until the last has shown, apart from the final one.
  const bool dragged = ImGui::IsItemActive() && heart.client.settled();
  if (ImGui::IsItemActivated() || ImGui::IsItemDeactivated() || dragged) {
    const double time =
        std::lerp(first, last, std::clamp((ImGui::GetIO().MousePos.x - left) / (right - left), 0.0F, 1.0F));
    heart.client.post([time](cardiac::Session& session) { session.rewind_to(time); });
  }
}

void draw_stop_field(Heart& heart) {
  std::optional<double> time = heart.snapshot().stop_at;
  if (!ui::number_field("Stop at", time, "Pause at this time. If it has passed, go back to it", ui::px(96), "Stop at"))
    return;
  heart.client.post([time](cardiac::Session& session) {
    if (time && *time < 0) refuse("Stop at: a time cannot be negative");
    time && *time <= session.simulation().time() ? session.go_to(*time) : void(session.pacer().stop_at = time);
  });
}

}  // namespace

void draw_transport(Heart& heart, ui::Rect where) {
  ui::area("transport", where, [&] {
    const Transport transport{
        heart.snapshot().running,
        {[&] { heart.restart(); }, "Back to t = 0, keeping your scars, pacemakers and parameters (R)"},
        {[&] { heart.rewind_by(-1); }, "To the previous checkpoint (←)"},
        {[&] { heart.toggle_running(); }, "Space"},
        {[&] { heart.single_step(); }, "One time step (N)"}};
    transport.draw_buttons(80);
    draw_stop_field(heart);
    ImGui::SameLine();
    draw_timeline(heart);
  });
}

void draw_pace_controls(Heart& heart) {
  const bool full_speed = heart.snapshot().full_speed;
  double pace = heart.snapshot().pace;
  ImGui::BeginDisabled(full_speed);
  const cardiac::Scales& scales = heart.main().scenario().scales();
  if (ui::slider("Pace", pace, scales.time, 1000 * scales.time,
                 time_text(pace, scales) + (scales.time_unit.empty() ? " time units/s" : " a second"),
                 "Simulated time for each second (↑ ↓)", true)) {
    heart.client.post([pace](cardiac::Session& session) { session.pacer().pace = pace; });
  }
  ImGui::EndDisabled();
  if (ui::button("As fast as it goes", "Give the kernel all the time there is (F)", {ui::whole_row, full_speed}))
    heart.toggle_full_speed();
}

}  // namespace rotor::app::heart
