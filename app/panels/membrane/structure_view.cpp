#include <fmt/format.h>

#include <algorithm>

#include "app/panels/membrane/structure_layout.hpp"
#include "app/panels/membrane/views.hpp"

namespace rotor::app::psys {
namespace {

using Box = StructureLayout::Box;

float rounding_of(ui::Rect outline) {
  return std::min(ui::px(26), 0.22F * std::min(outline.size().x, outline.size().y));
}

void draw_contents(const ShownObjects& contents, const Box& box, float text_size) {
  const Paragraph paragraph(contents, text_size, box.contents.size());
  paragraph.draw({box.contents.min.x, box.contents.centre().y - paragraph.height() / 2}, ui::palette().text, 0.5F);
}

void draw_outline(ui::Rect outline, ImU32 colour, float weight) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(outline.min, outline.max, ui::palette().card, rounding_of(outline));
  list.AddRectFilled(outline.min, outline.max, ui::with_alpha(colour, 0.07F), rounding_of(outline));
  list.AddRect(outline.min, outline.max, colour, rounding_of(outline), 0, ui::px(weight));
}

// On the outline: a charge at the top right, and a label at the bottom left, clear of the charge of the one below.
void draw_badge(std::string_view words, ui::Rect outline, bool top, ImU32 colour, ImU32 plate) {
  const float size = ui::px(outline.size().y > ui::px(110) ? 22 : 16);
  if (outline.size().y < 2 * size) return;
  const float margin = 0.5F * rounding_of(outline);
  const ImVec2 at = top ? ImVec2(outline.max.x - margin, outline.min.y) : ImVec2(outline.min.x + margin, outline.max.y);
  ui::draw_label(*ImGui::GetWindowDrawList(),
                 ui::fitted(std::string(words), size, outline.size().x * 0.75F, ui::Face::bold), at,
                 {top ? 1.0F : 0.0F, 0.5F}, size, colour, plate);
}

void draw_membrane(const Snapshot& snapshot, bool selecting, const ShownMembrane& membrane, const Box& box,
                   float text_size, bool hovered) {
  const ui::Palette& colours = ui::palette();
  const Model& model = snapshot.problem->model;
  const bool answers = membrane.is_solution;
  const ShownObjects& contents = contents_of(snapshot, selecting, membrane.index + 1);
  const bool charge_changed = membrane.charge_changed && !selecting;
  const bool inspected = snapshot.inspection.membrane.index == membrane.index;
  const ImU32 colour = answers ? colours.good : colour_of(membrane.charge);
  draw_outline(box.outline, colour, inspected ? 7 : hovered ? 5 : 2.5F);
  if (box.captioned) {
    const float size = ui::px(ui::body_text);
    const std::string &words = membrane.candidate.words, &brief = membrane.candidate.brief;
    const std::string& caption = ui::text_width(words, size) <= box.contents.size().x ? words : brief;
    ui::draw_label(*ImGui::GetWindowDrawList(), ui::fitted(caption, size, box.contents.size().x),
                   {box.contents.centre().x, box.contents.min.y}, {0.5F, 1}, size,
                   answers ? colours.good : colours.muted, 0, ui::Face::regular);
  }
  // A tissue's central cell has more room than the cells that set the size.
  const bool roomy =
      model.is_tissue() && Paragraph(contents, ui::px(34), box.contents.size()).whole() && membrane.index == 0;
  draw_contents(contents, box, roomy ? std::max(text_size, ui::px(34)) : text_size);
  draw_badge(model.labels[membrane.label], box.outline, false, colours.text, colours.control);
  if (model.kind == ModelKind::ActiveMembranes || membrane.charge != Charge::Neutral) {
    const bool plain = membrane.charge == Charge::Neutral && !charge_changed;
    draw_badge(sign_of(membrane.charge), box.outline, true, plain ? colours.text : colours.card,
               plain            ? colours.control
               : charge_changed ? colours.accent
                                : colour_of(membrane.charge));
  }
}

// Where an edge to `other` leaves a rectangle: near the middle of the side that faces it. Cells at the left and right
// of a ring face inward.
ImVec2 facing(ui::Rect rect, ui::Rect other, bool sideways) {
  const ImVec2 low = rect.min + rect.size() * 0.35F, high = rect.max - rect.size() * 0.35F, to = other.centre();
  if (sideways || (other.min.y < rect.max.y && other.max.y > rect.min.y)) {
    return {to.x > rect.centre().x ? rect.max.x : rect.min.x, std::clamp(to.y, low.y, high.y)};
  }
  return {std::clamp(to.x, low.x, high.x), to.y > rect.centre().y ? rect.max.y : rect.min.y};
}

// An edge wherever a rule joins two regions, bright if one was just applied.
void draw_links(const Snapshot& snapshot, const StructureLayout& layout) {
  const Label outside = snapshot.problem->model.environment_label;
  const ImVec2 middle = layout.environment.outline.centre();
  const auto join = [&](ui::Rect a, ui::Rect b, bool used, float bend) {
    const auto end_on = [&](ui::Rect rect, ui::Rect other) {
      const bool on_a_side = rect.min.y > layout.inside.min.y && rect.max.y < layout.inside.max.y &&
                             !layout.inside.contains(rect.centre());
      return facing(rect, bend > 0 ? layout.environment.outline : other,
                    on_a_side && layout.inside.contains(other.centre()));
    };
    const ImVec2 from = end_on(a, b), to = end_on(b, a), half_way = (from + to) / 2;
    const ImU32 colour = used ? ui::palette().accent : ui::with_alpha(ui::palette().muted, 0.5F);
    ImGui::GetWindowDrawList()->AddBezierQuadratic(from, half_way + (middle - half_way) * bend, to, colour,
                                                   ui::px(used ? 4 : 2.5F));
  };
  for (const ShownMembrane& a : snapshot.shown) {
    const ui::Rect outline = layout.membranes[a.index].outline;
    if (snapshot.links->contains(std::minmax(a.label, outside))) {
      join(outline, layout.environment.outline, a.communicated_with.contains(outside), 0);
    }
    for (const ShownMembrane& b : std::span(snapshot.shown).first(a.index)) {
      if (!snapshot.links->contains(std::minmax(a.label, b.label))) continue;
      const ui::Rect other = layout.membranes[b.index].outline;
      // Two cells of a row that are not neighbours are joined round the ones between them.
      const bool far_in_row =
          outline.min.y == other.min.y && std::abs(outline.min.x - other.min.x) > 1.5F * other.size().x;
      join(outline, other, a.communicated_with.contains(b.label) && b.communicated_with.contains(a.label),
           far_in_row ? 0.6F : 0);
    }
  }
}

void draw_environment(const Snapshot& snapshot, bool selecting, const StructureLayout& layout) {
  const ShownObjects& contents = contents_of(snapshot, selecting, 0);
  const Box& box = layout.environment;
  if (snapshot.problem->model.is_tissue()) {
    draw_links(snapshot, layout);
    draw_outline(box.outline, ui::palette().line, 2.5F);
    if (contents.objects.empty() && !snapshot.problem->model.unbounded.empty()) {
      ui::draw_label(*ImGui::GetWindowDrawList(), "∞", box.contents.centre(), {0.5F, 0.5F}, ui::px(ui::title_text),
                     ui::palette().muted, 0, ui::Face::regular);
    } else {
      draw_contents(contents, box, layout.text_size);
    }
    draw_badge("environment", box.outline, false, ui::palette().muted, ui::palette().control);
    return;
  }
  ui::draw_label(*ImGui::GetWindowDrawList(), "environment", {box.outline.min.x + ui::px(10), box.outline.centre().y},
                 {0, 0.5F}, ui::px(ui::small_text), ui::palette().muted);
  Paragraph(contents, layout.text_size, box.contents.size()).draw(box.contents.min, ui::palette().text);
}

}  // namespace

void draw_structure(Controller& controller, ui::Rect area) {
  const Snapshot& snapshot = *controller.snapshot();
  const StructureLayout layout = lay_out(snapshot, controller.selecting(), area);
  std::optional<std::size_t> hovered;
  // A child comes after its parent, so the innermost membrane takes the pointer.
  for (const ShownMembrane& membrane : snapshot.shown) {
    const ui::Rect outline = layout.membranes[membrane.index].outline;
    ImGui::SetCursorScreenPos(outline.min);
    ImGui::Dummy(outline.size());
    ui::name_widget(fmt::format("Membrane {}", membrane.index));
    if (ImGui::IsWindowHovered() && outline.contains(ImGui::GetMousePos())) hovered = membrane.index;
  }
  if (hovered && ImGui::IsMouseClicked(ImGuiMouseButton_Left)) {
    controller.inspect(*hovered);
    if (!controller.selecting()) controller.side() = Side::membrane;
  }
  draw_environment(snapshot, controller.selecting(), layout);
  for (const ShownMembrane& membrane : snapshot.shown) {
    draw_membrane(snapshot, controller.selecting(), membrane, layout.membranes[membrane.index], layout.text_size,
                  hovered == membrane.index);
  }
}

}  // namespace rotor::app::psys
