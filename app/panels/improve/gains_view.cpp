#include "app/panels/improve/views.hpp"
#include "app/ui/widgets.hpp"
#include "sim/improve/users/search.hpp"
#include "support/units.hpp"

namespace rotor::app::evolution {
namespace {
using namespace improve;

std::string times(double gain) { return fmt::format("{:.2f}×", gain); }

// The steps shrink, and the rest of the program does not.
void draw_whole_program(const WholeProgram& whole) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const float height = ui::px(40),
              a_second = ImGui::GetContentRegionAvail().x /
                         static_cast<float>(whole.other + std::max(whole.steps_before, whole.steps_after));
  for (const auto& [name, steps] :
       {std::pair("As written", whole.steps_before), std::pair("Improved", whole.steps_after)}) {
    ui::heading(name, format_seconds(whole.other + steps), ui::palette().text);
    const ImVec2 start = ImGui::GetCursorScreenPos(),
                 middle = start + ImVec2(a_second * static_cast<float>(whole.other), 0);
    list.AddRectFilled(start, middle + ImVec2(-ui::px(2), height), ui::palette().muted, ui::px(4));
    list.AddRectFilled(middle, middle + ImVec2(a_second * static_cast<float>(steps), height), ui::palette().accent,
                       ui::px(4));
    ImGui::Dummy({1, height});
  }
  ui::name_widget("Whole program");
  ui::text(fmt::format("Amdahl's law: {} of a run to t = 100 is no step (grey), so no kernel could gain more than {}.",
                       format_seconds(whole.other), times(1 + whole.steps_before / whole.other)));
}

}  // namespace

void draw_gains(const Evolution& evolution) {
  const Record& record = *evolution.record();
  const UsersKernel& users = *evolution.users();
  const Winner* const winner = evolution.winner();
  const Variant& best = evolution.best();
  ui::title(winner != nullptr ? "The winner" : "The best so far");
  ui::note(fmt::format("{} within {:g} of serial after a step, with no race and nothing out of bounds.",
                       winner != nullptr ? "It passes the whole check:" : "It is", users.tolerance));
  const float half = ui::share_of_row(2);
  if (record.card.empty()) {
    ui::figure(format_number(1 / evolution.v4()), "instructions a cell", half);
    ImGui::SameLine();
    ui::figure(format_number(1 / best.rate), "with the edits", half);
    return ui::text("What that is worth in time, for the kernel and for the whole program, only a GPU can say.",
                    ui::palette().muted);
  }
  const bool whole_known = winner != nullptr && users.whole_program;
  ui::figure(times(best.rate / evolution.v4()), "the kernel", half);
  ImGui::SameLine();
  ui::figure(whole_known ? times(users.whole_program->gain()) : "–", "the whole program", half);
  ui::figure(winner != nullptr ? times(best.rate / winner->rate_without_edits) : "–", "line edits alone", half);
  ImGui::SameLine();
  ui::figure(block_of(record, best), "blocks, from " + users.block, half);
  if (whole_known) draw_whole_program(*users.whole_program);
}

}  // namespace rotor::app::evolution
