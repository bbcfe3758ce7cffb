#include <fmt/format.h>

#include "app/panels/improve/views.hpp"
#include "app/ui/widgets.hpp"
#include "sim/check/source/nvcc.hpp"
#include "sim/gpu/device.hpp"

namespace rotor::app::evolution {
namespace {
using namespace improve;

void draw_plan_for_v4(Plan& plan) {
  ui::heading("Method");
  ui::choose_one({{"Genetic", "Breeds switches and line edits"},
                  {"Switches", "Breeds switches alone, as a tuner would"},
                  {"Random", "Draws every mutant afresh, and learns nothing"}},
                 plan.method);
  ui::heading("Cells a side");
  constexpr std::array sizes{512, 1024, 2048, 4096};
  const float width = ui::share_of_row(sizes.size());
  for (const int n : sizes) {
    if (n != sizes.front()) ImGui::SameLine();
    if (ui::button(std::to_string(n), "The grid size to be fast at", {width, plan.n == n})) plan.n = n;
  }
  ui::choose_one({{"f32", "Single precision"}, {"f64", "Double precision"}}, plan.precision);
}

void draw_plan(Evolution& evolution) {
  Plan& plan = evolution.plan;
  if (evolution.start_from == Start::v4) {
    draw_plan_for_v4(plan);
  } else if (gpu::device().available()) {
    ui::checkbox("Line edits alone", evolution.keeps_block, "Keep the block's shape as it is");
  }
  ui::heading("Time");
  if (const auto change = ui::slider("Breed for", plan.seconds, 10, 600, fmt::format("{:.0f} s", plan.seconds),
                                     "The finals take a little longer", true);
      change && !change.typed) {
    plan.seconds = std::round(plan.seconds / 10) * 10;
  }
  ui::heading("Seed");
  int seed = static_cast<int>(plan.seed);
  if (ui::number_field("Seed", seed, "For the genetic operators and the random fields")) plan.seed = std::max(seed, 0);
}

void draw_search_buttons(Evolution& evolution) {
  const std::string reason = evolution.can_search() ? "" : evolution.unavailable_reason();
  if (!evolution.searching()) {
    ui::choose_one(
        {{"v4", "Rotor's own, with switches that were written for a search"},
         {"Example", "A student's first attempt, which nobody prepared", check::compiler_unavailable_reason()},
         {"Yours", "The version of your .cu file that is chosen in the Heart panel",
          evolution.own_kernel_unavailable_reason()}},
        evolution.start_from);
    const bool start = ui::button("Start a search", "From the kernel that is chosen above (S)",
                                  {ui::whole_row, reason.empty(), reason.empty() ? "" : "Cannot search: " + reason});
    if (start) evolution.start();
    if (!reason.empty())
      ui::note(fmt::format("A search on v4 needs a GPU: {}. This is a recording.", reason), ui::palette().warning);
    if (evolution.start_from != Start::v4 && !gpu::device().available())
      ui::note("With no GPU, the emulator counts each mutant's instructions in place of timing it.");
    return;
  }
  if (ui::button("Finish now", "Breed no more, and choose the winner (F)",
                 {ui::whole_row, true, evolution.phase() == Phase::finals ? "The finals are on" : ""})) {
    evolution.finish_early();
  }
}

void draw_replays(Evolution& evolution) {
  ui::heading("Replay");
  const std::string busy = evolution.searching() ? "A search is on" : "";
  const bool can_search = evolution.unavailable_reason().empty() || evolution.has_last_search();
  const float width = ui::share_of_row(can_search ? 2 : 1);
  if (ui::button("Built-in search", "A real one, recorded on another GPU", {width, false, busy}))
    evolution.replay_built_in();
  if (!can_search) return;
  ImGui::SameLine();
  if (ui::button("Last search", "The latest that ended here",
                 {width, false, evolution.has_last_search() ? busy : "None has ended yet"}))
    evolution.replay_last_search();
}

}  // namespace

void draw_controls(Evolution& evolution) {
  draw_search_buttons(evolution);
  if (evolution.can_search()) {
    ImGui::BeginDisabled(evolution.searching());
    draw_plan(evolution);
    ImGui::EndDisabled();
  }
  draw_replays(evolution);
  ui::heading("Show");
  const std::string nothing = evolution.record() == nullptr ? "There is no search yet" : "";
  Stage stage = evolution.shown_stage();
  if (ui::choose_one({{"Speed", "Every mutant, by generation (G goes through these)", nothing},
                      {"Source", "The best kernel, as it is compiled", nothing},
                      {"Method", "How a search works"},
                      {"Grammar", "The rules that are drawn from the source", nothing},
                      {"Breeding", "One mutation and one crossover of this generation", nothing}},
                     stage, 3)) {
    evolution.stage = stage;
  }
}

}  // namespace rotor::app::evolution
