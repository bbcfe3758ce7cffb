#include <fmt/format.h>

#include "app/panels/improve/views.hpp"
#include "app/ui/code.hpp"
#include "app/ui/widgets.hpp"
#include "sim/improve/evaluation/program.hpp"
#include "support/units.hpp"

namespace rotor::app::evolution {
namespace {
using namespace improve;

void draw_switch_row(std::string_view title, const std::string& start, const std::string& value, ImU32 colour,
                     float height) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const ImVec2 at = ImGui::GetCursorScreenPos() + ImVec2(0, height / 2), across(ImGui::GetContentRegionAvail().x, 0);
  const float size = ui::px(ui::body_text);
  ui::draw_label(list, title, at, {0, 0.5F}, size, colour == ui::palette().accent ? ui::palette().text : colour, 0,
                 ui::Face::regular);
  ui::draw_label(list, start, at + across - ui::px(88, 0), {1, 0.5F}, size, ui::palette().muted, 0, ui::Face::regular);
  ui::draw_label(list, value, at + across, {1, 0.5F}, size, colour);
  ImGui::Dummy({1, height - ImGui::GetStyle().ItemSpacing.y});
}

std::string verdict_on_edits(const Evolution& evolution) {
  const Winner* const winner = evolution.winner();
  if (winner == nullptr || winner->variant.edits.empty() || !(winner->rate_without_edits > 0)) return "";
  if (evolution.users() != nullptr) return "";
  return fmt::format("{:+.1f}% over the switches alone", 100 * (winner->variant.rate / winner->rate_without_edits - 1));
}

}  // namespace

void draw_switches(const Evolution& evolution) {
  const bool begun = evolution.record() != nullptr, won = begun && evolution.winner() != nullptr;
  const Switches switches = begun ? evolution.best().switches : starting_switches();
  ui::title(won ? "The winner" : begun ? "The best so far" : "The switches");
  if (won) {
    const std::size_t rejected = evolution.record()->rejections.size();
    ui::note(fmt::format("Minimised (changes dropped: {}) and validated on new sizes and scars.{}",
                         evolution.winner()->changes_dropped,
                         rejected > 0 ? fmt::format(" Finalists rejected: {}.", rejected) : ""));
  }
  const float height = std::clamp(ImGui::GetContentRegionAvail().y / static_cast<float>(switch_table().size() + 1),
                                  ui::px(28), ui::px(56));
  draw_switch_row("", "v4", "now", ui::palette().muted, height);
  for (const Switch& each : switch_table()) {
    const int value = switches.at(each.name);
    draw_switch_row(each.title, each.show(each.start), each.show(value),
                    value != each.start ? ui::palette().accent : ui::palette().muted, height);
  }
}

void draw_line_edits(const Evolution& evolution) {
  ui::heading("Line edits", verdict_on_edits(evolution), ui::palette().accent);
  if (evolution.best().edits.empty()) {
    if (evolution.users() != nullptr)
      return ui::text(evolution.winner() != nullptr ? "None was worth keeping." : "None so far.");
    return ui::text(evolution.winner() != nullptr ? "None was worth keeping: the switches did it all."
                                                  : "None: this kernel differs from v4 only by its switches.");
  }
  const std::vector<DiffLine> lines = diff(evolution.record()->subject, evolution.best().edits);
  const auto changed = [&](std::size_t i) { return i < lines.size() && lines[i].change != DiffLine::Change::none; };
  const ui::FontScope mono(ui::Face::mono, ui::body_text + 2);
  ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, ui::px(1));
  ImGui::BeginChild("diff", {}, 0, ImGuiWindowFlags_HorizontalScrollbar);
  for (std::size_t i = 0; i < lines.size(); ++i) {
    // One line of context, above.
    if (!changed(i) && (!changed(i + 1) || evolution.users() != nullptr)) continue;
    const auto change = static_cast<int>(lines[i].change);
    const std::array colours{ui::palette().muted, ui::palette().danger, ui::palette().good};
    ImGui::TextColored(ui::as_vec4(colours.at(change)), "%3d %c %s", lines[i].line, " -+"[change],
                       lines[i].text.c_str());
  }
  ImGui::EndChild();
  ImGui::PopStyleVar();
  ui::name_widget("Diff");
}

void draw_source(const Evolution& evolution) {
  const Record& record = *evolution.record();
  const Variant& best = evolution.best();
  if (record.users) return ui::code_diff("source", record.subject, edited(record.subject, best.edits));
  ui::code("source", program_text(source_of(best.switches, edited(record.subject, best.edits), record.plan.precision)));
}

}  // namespace rotor::app::evolution
