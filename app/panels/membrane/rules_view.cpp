#include "app/panels/membrane/rules_view.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "app/panels/membrane/typesetting.hpp"

namespace rotor::app::psys {
namespace {

constexpr std::size_t max_listed = 200;

struct RuleRow {
  std::uint32_t schema = 0;
  std::span<const Term> rule;
  std::string note;
  std::string times;
  bool marked = true;
  bool bright = true;
  ImU32 tint = 0;
};

std::string times_text(double times) { return "× " + as_count(times); }

// As the next item: its number, the rule, a note beside or under it, and a count at the right.
void add_row(const RuleRow& row, float size) {
  const ui::Palette& colours = ui::palette();
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const float width = ImGui::GetContentRegionAvail().x, small = ui::px(ui::small_text), gap = ui::px(12);
  const float indent = std::max(rule_badge_width(row.schema, small), ui::px(30)) + gap;
  const float room = std::max(width - indent - ui::text_width(row.times, 0.85F * size, ui::Face::bold) - gap, gap);
  const Paragraph rule(row.rule, size, room);
  const bool note_below = !row.note.empty() && rule.last_line_width() + gap + ui::text_width(row.note, small) > room;
  ImGui::Dummy({width, rule.height() + (note_below ? 1.2F * small : 0)});
  if (!ImGui::IsItemVisible()) return;

  const float line = Paragraph::line_height(size), middle = corner.y + line / 2;
  if (row.tint != 0) list.AddRectFilled(corner, ImGui::GetItemRectMax(), ui::with_alpha(row.tint, 0.14F), ui::px(8));
  draw_rule_badge(row.schema, {corner.x + (indent - gap) / 2 + ui::px(4), middle}, small, row.marked);
  rule.draw(corner + ImVec2(indent, 0), row.bright ? colours.text : colours.muted);
  const ImVec2 note_at = note_below ? ImVec2(indent, rule.height() + 0.5F * small)
                                    : ImVec2(indent + rule.last_line_width() + gap, rule.height() - 0.45F * line);
  ui::draw_label(list, ui::fitted(row.note, small, width - note_at.x), corner + note_at, {0, 0.5F}, small,
                 colours.muted, 0, ui::Face::regular);
  ui::draw_label(list, row.times, {corner.x + width - ui::px(6), middle}, {1, 0.5F}, 0.85F * size,
                 row.bright ? colours.accent : colours.muted);
}

// What scrolls out of sight is not there to be clicked.
void name_if_whole(const std::string& name) {
  const float top = ImGui::GetWindowPos().y;
  if (ImGui::GetItemRectMin().y >= top && ImGui::GetItemRectMax().y <= top + ImGui::GetWindowHeight())
    ui::name_widget(name);
}

void draw_legend(const Snapshot& snapshot) {
  const float size = ui::px(ui::small_text);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  ImVec2 at = ImGui::GetCursorScreenPos() + ImVec2(0, 0.6F * size);
  const float right = at.x + ImGui::GetContentRegionAvail().x;
  const auto write = [&](const std::string& words, ImU32 colour, float gap, ui::Face face = ui::Face::regular) {
    ui::draw_label(list, ui::fitted(words, size, right - at.x, face), at, {0, 0.5F}, size, colour, 0, face);
    at.x += ui::text_width(words, size, face) + ui::px(gap);
  };
  if (snapshot.shows_all()) {
    list.AddCircleFilled(at + ImVec2(0.5F * size, 0), 0.45F * size, colour_of_rule(0));
    at.x += 1.4F * size;
    write("can apply now", ui::palette().muted, 24);
  }
  write("× n", ui::palette().accent, 8, ui::Face::bold);
  write(snapshot.activity.in_all_membranes
            ? "just applied"
            : fmt::format("just applied in #{}",
                          with_commas(snapshot.numbering.number_of(snapshot.inspection.membrane.index))),
        ui::palette().muted, 0);
  ImGui::Dummy({1, 1.2F * size});
}

void draw_contest(Controller& controller, std::size_t number, float size) {
  const Snapshot& snapshot = *controller.snapshot();
  const ShownContest& contest = snapshot.selection->contests[number];
  const bool can_choose = takes_choices(snapshot.options);
  const std::string ways = contest.ways == 0                       ? "too many ways to list"
                           : contest.ways == 1 && contest.all_ways ? "only one way"
                           : contest.way ? fmt::format("way {} of {}{}", *contest.way + 1, with_commas(contest.ways),
                                                       contest.all_ways ? "" : "+")
                                         : fmt::format("one of {}+ ways", with_commas(contest.ways));
  ui::heading(contest.place, ways);
  ImGui::AlignTextToFramePadding();
  ui::note(contest.scarce.objects.empty() ? "Rules compete for the membrane itself" : "Rules compete for");
  if (!contest.scarce.objects.empty()) {
    ImGui::SameLine();
    Paragraph(contest.scarce, ui::px(26), {ImGui::GetContentRegionAvail().x, ui::px(40)}).add(ui::palette().text);
  }
  for (std::size_t at = 0; at < contest.rivals.size(); ++at) {
    const auto& [firing, where, way_with_more] = contest.rivals[at];
    const bool won = firing.times > 0;
    add_row({firing.schema, firing.rule, where, times_text(static_cast<double>(firing.times)), won, won,
             won ? colour_of_rule(firing.schema) : ui::palette().muted},
            size);
    name_if_whole(fmt::format("Contest {}, rule {}", number + 1, at + 1));
    if (!can_choose || !way_with_more) continue;
    ui::tooltip("Give this rule more");
    if (ImGui::IsItemHovered()) ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
    if (ImGui::IsItemClicked()) controller.choose(number, *way_with_more);
  }
  if (contest.rivals_left_out > 0) ui::note(fmt::format("and {} more", with_commas(contest.rivals_left_out)));
}

}  // namespace

void RulesView::draw(const Snapshot& snapshot) {
  const std::vector<RuleSchema>& schemas = snapshot.listing->schemas;
  const RuleActivity& activity = snapshot.activity;
  draw_legend(snapshot);
  const bool only_active = schemas.size() > max_listed;
  if (only_active) ui::note(fmt::format("Only those of the {} rules as written", with_commas(schemas.size())));
  if (schemas.empty()) ui::note("This model has no rules.");
  std::vector<std::uint32_t> listed;
  for (std::uint32_t at = 0; at < schemas.size() && listed.size() < max_listed; ++at) {
    if (!only_active || activity.applicable.contains(at) || activity.applied.contains(at)) listed.push_back(at);
  }
  const float size = ui::px(schemas.size() <= 8 ? 34 : 26);
  ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, ui::px(schemas.size() <= 8 ? 10 : 3));
  if (ImGui::BeginChild("list")) {
    float first_active = FLT_MAX, last_active = 0;
    for (const std::uint32_t at : listed) {
      const RuleSchema& schema = schemas[at];
      const float top = ImGui::GetCursorPosY();
      if (!schema.heading.empty()) {
        ImGui::Dummy(ui::px(1, at == 0 ? 0 : 6));
        const ui::FontScope bold(ui::Face::bold, ui::small_text);
        ui::text(schema.heading, ui::palette().muted);
      }
      const bool can_apply = activity.applicable.contains(at), applied = activity.applied.contains(at);
      const char* separator = schema.ranges.empty() || schema.remark.empty() ? "" : ";  ";
      add_row({at, schema.rule, schema.ranges + separator + schema.remark,
               applied ? times_text(activity.applied.at(at)) : "", can_apply, can_apply || applied,
               applied ? ui::palette().accent : 0},
              size);
      name_if_whole(fmt::format("Rule {}", at + 1));
      if (schema.rules > 1) ui::tooltip(fmt::format("This stands for {} rules", with_commas(schema.rules)));
      if (!can_apply && !applied) continue;
      first_active = std::min(first_active, top);
      last_active = ImGui::GetCursorPosY();
    }
    // Each step brings its rules into sight, and moves the list no further than that takes.
    const float height = ImGui::GetWindowHeight();
    const bool is_another = std::exchange(listing_, snapshot.listing) != snapshot.listing;
    const bool stepped = std::exchange(step_, snapshot.step) != snapshot.step,
               resized = std::exchange(height_, height) != height;
    if ((is_another || stepped || resized) && last_active > 0)
      ImGui::SetScrollY(std::min(std::max(is_another ? 0 : ImGui::GetScrollY(), last_active - height), first_active));
  }
  ImGui::EndChild();
  ImGui::PopStyleVar();
}

void draw_selection(Controller& controller) {
  const Snapshot& snapshot = *controller.snapshot();
  const ShownSelection& selection = *snapshot.selection;
  const bool has_choice = std::ranges::any_of(selection.contests, [](const ShownContest& one) { return one.ways > 1; });
  ui::note(!selection.all_contests           ? "Too many rules apply to list all that compete."
           : selection.contests.empty()      ? "No rules compete: each takes all that it can."
           : !has_choice                     ? "Rules compete, but leave nothing to choose."
           : takes_choices(snapshot.options) ? "Click a rule to give it more, or press C."
                                             : "The generic CPU engine (K) lets you choose.");
  const float size = ui::px(selection.selected.firings.size() <= 6 && selection.contests.size() <= 2 ? 32 : 26);
  ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, ui::px(4));
  if (ImGui::BeginChild("selection")) {
    for (std::size_t number = 0; number < selection.contests.size(); ++number) draw_contest(controller, number, size);
    ui::heading("Selected in all membranes");
    for (const ShownFiring& firing : selection.selected.firings)
      add_row({firing.schema, firing.rule, "", times_text(static_cast<double>(firing.times))}, size);
    if (selection.selected.left_out > 0) ui::note(fmt::format("and {} more", with_commas(selection.selected.left_out)));
  }
  ImGui::EndChild();
  ImGui::PopStyleVar();
}

}  // namespace rotor::app::psys
