#include "app/panels/heart/race_view.hpp"

#include <fmt/format.h>

#include "app/panels/heart/tabs.hpp"
#include "support/units.hpp"

namespace rotor::app::heart {
namespace {
using namespace cardiac;

double distance(const Snapshot& snapshot, int lane) {
  return snapshot.lanes[lane].run_state.time - snapshot.race_start;
}

std::string verdict(const Snapshot& snapshot) {
  if (!snapshot.racing()) return "No race is on";
  const auto [behind, ahead] =
      std::ranges::minmax(snapshot.lanes[0], snapshot.lanes[1], {}, &Snapshot::Lane::cells_per_second);
  if (behind.race_seconds == 0) return "Both get the same computing time";
  return fmt::format("In the same computing time, {} gets {:.1f} times as far as {}", ahead.setup.kernel,
                     ahead.cells_per_second() / behind.cells_per_second(), behind.setup.kernel);
}

}  // namespace

RaceView::RaceView() {
  const KernelInfo& fastest = find_kernel("auto");
  const KernelTable table = kernel_table();
  kernels_ = {std::ranges::find(table, fastest.backend, &KernelInfo::backend)->get().name, fastest.name};
}

void RaceView::start(Heart& heart) const {
  heart.client.post([kernels = kernels_](Session& session) { session.start_race(kernels[0], kernels[1]); });
}

void RaceView::choose(Heart& heart, const std::array<std::string, 2>& kernels) {
  kernels_ = kernels;
  if (on_stage_) start(heart);
}

void RaceView::update(Heart& heart) {
  // Rewinding and recording are done to one tissue, so they end a race.
  const bool racing = on_stage_ && heart.snapshot().racing();
  if (std::exchange(was_racing_, racing) && !racing && heart.view.stage == Stage::race) {
    heart.view.stage = Stage::tissue;
  }
  const bool wanted = heart.view.shown_stage() == Stage::race;
  if (std::exchange(on_stage_, wanted) == wanted) return;
  if (wanted) return start(heart);
  was_racing_ = false;
  heart.client.post(&Session::end_race);
}

void RaceView::draw(Heart& heart, ui::Rect where, TissueWidget& tissue) {
  ui::Rect headline = ui::cut_top(where, ui::px(48));
  if (!heart.services.presenting) {
    ui::area("restart", ui::cut_right(headline, ui::px(170)), [&] {
      if (ui::button("Start again", "Both from the same state", {ui::whole_row, !heart.snapshot().racing()}))
        start(heart);
    });
  }
  ui::area("verdict", headline, [&] { ui::title(verdict(heart.snapshot())); });
  draw_lane(heart, ui::cut_left(where, (where.size().x - ui::px(12)) / 2), tissue, 0);
  draw_lane(heart, where, tissue, 1);
}

void RaceView::draw_lane(Heart& heart, ui::Rect where, TissueWidget& tissue, int lane) {
  const Snapshot& snapshot = heart.snapshot();
  const std::string id = fmt::format("##lane{}", lane + 1);
  if (!heart.services.presenting) {
    ui::area(id.c_str(), ui::cut_top(where, ImGui::GetFrameHeight()), [&] {
      KernelTable kernels = kernel_table();
      std::erase_if(kernels, [&](const KernelInfo& kernel) {
        return kernel.is_emulated() || (kernel.is_a_users() && !can_run({kernel.name, heart.main().setup.precision}));
      });
      if (choose_kernel(heart, kernels, kernels_[lane], id)) start(heart);
    });
  }
  if (!snapshot.racing()) return;

  const ui::Rect picture = ui::cut_top(where, std::min(where.size().x, where.size().y - ui::px(150)));
  tissue.draw(heart, picture, false, lane);
  ui::card(("figures" + id).c_str(), where, [&] {
    const Snapshot::Lane& state = snapshot.lanes[lane];
    const double lead = std::max({distance(snapshot, 0), distance(snapshot, 1), 1e-9});
    ui::progress_bar(distance(snapshot, lane) / lead, fmt::format("{}: {}", state.setup.kernel, state.kernel().title));
    const float width = ui::share_of_row(3);
    ui::figure(format_number(distance(snapshot, lane)), "time units simulated", width);
    ImGui::SameLine();
    ui::figure(format_seconds(state.race_seconds), "of computing", width);
    ImGui::SameLine();
    ui::figure(format_count(state.cells_per_second()), "cell updates a second", width);
  });
}

}  // namespace rotor::app::heart
