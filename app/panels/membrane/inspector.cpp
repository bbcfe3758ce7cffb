#include <fmt/format.h>

#include <algorithm>

#include "app/panels/membrane/typesetting.hpp"
#include "app/panels/membrane/views.hpp"

namespace rotor::app::psys {
namespace {

void add_objects(const ShownObjects& objects, ImU32 colour) {
  const float size = ui::px(objects.objects.size() > 20 ? 24 : 30);
  Paragraph(objects, size, {ImGui::GetContentRegionAvail().x, FLT_MAX}).add(colour);
}

void draw_identity(Controller& controller) {
  const Snapshot& snapshot = *controller.snapshot();
  const Model& model = snapshot.problem->model;
  const ShownMembrane& membrane = snapshot.inspection.membrane;
  const float button_width = ui::px(96), right = ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x;
  {
    const ui::FontScope large(ui::Face::bold, ui::large_text);
    ui::text(name_of_membrane(model, snapshot.numbering.number_of(membrane.index)));
  }
  if (!snapshot.shows_all() || controller.view == View::map) {
    ImGui::SameLine(right - button_width);
    ImGui::SetCursorPosY(ImGui::GetCursorPosY() - ui::px(4));
    if (ui::button(model.is_tissue() ? "First cell" : "Skin", "It is not on the map",
                   {button_width, membrane.index == 0})) {
      controller.inspect(0);
    }
  }
  std::string facts = "label " + model.labels[membrane.label];
  if (model.kind == ModelKind::ActiveMembranes) facts.append(", charge ").append(sign_of(membrane.charge));
  if (!membrane.candidate.words.empty()) facts.append(". Tries ").append(membrane.candidate.words);
  ui::note(facts);
  if (const std::optional<std::size_t> gone = snapshot.inspection.dissolved)
    ui::note(name_of_membrane(model, *gone) + " has dissolved into it.", ui::palette().accent);
}

void draw_firings(const ShownFirings& applied) {
  for (const ShownFiring& firing : applied.firings) {
    const std::string times = firing.times > 1 ? "× " + as_count(static_cast<double>(firing.times)) : "";
    const float size = ui::px(applied.firings.size() > 6 ? 24 : 28), width = ImGui::GetContentRegionAvail().x;
    ui::draw_label(*ImGui::GetWindowDrawList(), times, ImGui::GetCursorScreenPos() + ImVec2(width, 0.3F * size), {1, 0},
                   ui::px(ui::small_text), ui::palette().muted, 0, ui::Face::regular);
    Paragraph(firing.rule, size, width - ui::text_width(times, size)).add(ui::palette().text);
  }
  if (applied.left_out > 0) ui::note(fmt::format("and {} more", applied.left_out));
}

}  // namespace

void draw_inspector(Controller& controller) {
  const Snapshot& snapshot = *controller.snapshot();
  const Inspection& inspection = snapshot.inspection;
  draw_identity(controller);
  // Each half scrolls by itself, so that a long multiset does not push the rules out of sight.
  ui::heading("Holds", as_count(inspection.objects));
  ImGui::SetNextWindowSizeConstraints({0, 0}, {FLT_MAX, std::max(ImGui::GetContentRegionAvail().y * 0.5F, 1.0F)});
  if (ImGui::BeginChild("holds", {0, 0}, ImGuiChildFlags_AutoResizeY)) {
    ImGui::Indent(ui::px(4));
    add_objects(inspection.membrane.contents, ui::palette().text);
    if (!inspection.gone.objects.empty()) {
      ui::note("No longer");
      add_objects(inspection.gone, ui::palette().muted);
    }
  }
  ImGui::EndChild();
  // Only a small system is followed closely enough to tell what its neighbours' rules did to a membrane.
  ui::heading(snapshot.activity.in_all_membranes ? "Rules just applied to it" : "Its own rules just applied",
              with_commas(inspection.applied.firings.size() + inspection.applied.left_out));
  if (ImGui::BeginChild("rules")) draw_firings(inspection.applied);
  ImGui::EndChild();
}

}  // namespace rotor::app::psys
