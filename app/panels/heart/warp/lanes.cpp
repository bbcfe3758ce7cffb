#include "app/panels/heart/warp/pictures.hpp"
#include "app/ui/widgets.hpp"

namespace rotor::app::heart {

void draw_lanes(const emulator::LineStep& step, int ringed_lane) {
  struct State {
    emulator::LaneMask lanes;
    const char* words;
    ImU32 colour, ink;
  };
  const ui::Palette& colours = ui::palette();
  const emulator::LaneStates& lanes = step.lanes;
  // A predicate can hold back some of the lanes that come to a line; those that touch no memory there are idle.
  emulator::LaneMask working = step.accesses.empty() ? lanes.active : 0;
  for (const emulator::TracedAccess& access : step.accesses) working |= access.lanes;
  const emulator::LaneMask stopping = step.ends_at_barrier ? lanes.active : 0;
  const std::array<State, 4> states{
      {{working & ~stopping, "active", colours.good, colours.page},
       {(lanes.idle | (lanes.active & ~working)) & ~stopping, "idle", colours.control_hovered, colours.muted},
       {lanes.waiting | stopping, "waiting for others", colours.warning, colours.page},
       {lanes.exited, "returned", colours.page, colours.line}}};
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const ImVec2 at = ImGui::GetCursorScreenPos();
  const float pitch = ImGui::GetContentRegionAvail().x / emulator::warp_size, height = ui::px(36),
              size = ui::px(ui::body_text + 2);
  ImVec2 legend = at + ImVec2(0, height + ui::px(6));
  const auto write = [&](const std::string& words, ImU32 colour) {
    ui::draw_label(list, words, legend, {0, 0}, size, colour, 0, ui::Face::regular);
    legend.x += ui::text_width(words, size) + ui::px(24);
  };
  write(fmt::format("Lanes on line {}:", step.line), colours.text);
  for (const State& state : states) {
    emulator::for_each_lane(state.lanes, [&](int lane) {
      const ui::Rect box{at + ImVec2(pitch * static_cast<float>(lane), 0),
                         at + ImVec2(pitch * static_cast<float>(lane + 1) - ui::px(3), height)};
      list.AddRectFilled(box.min, box.max, state.colour, ui::px(5));
      if (lane == ringed_lane)
        list.AddRect(box.min - ui::px(2, 2), box.max + ui::px(2, 2), colours.danger, ui::px(6), 0, ui::px(5));
      ui::draw_label(list, std::to_string(lane), box.centre(), {0.5F, 0.5F}, std::min(0.6F * pitch, ui::px(22)),
                     state.ink);
    });
    if (state.lanes != 0)
      write(fmt::format("{} {}", std::popcount(state.lanes), state.words),
            state.ink == colours.page ? state.colour : colours.muted);
  }
  ImGui::Dummy({1, height + size + ui::px(8)});
}

}  // namespace rotor::app::heart
