#include "app/panels/membrane/tree_view.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace rotor::app::psys {
namespace {

using Node = ComputationTree::Node;

ImVec2 padding() { return ui::px(10, 2); }

std::string summary_of(const ComputationTree& tree) {
  const auto is_leaf = [](const Node& node) { return node.children.empty(); };
  const auto count = std::ranges::count_if(tree.nodes, is_leaf),
             halted = std::ranges::count_if(tree.nodes, &Node::halted);
  if (std::ranges::any_of(tree.nodes, &Node::cut_short))
    return fmt::format("Only the first {} computations; … marks where there are more", count);
  return fmt::format("{} computation{} of up to {} step{}; {} halted (green)", count, count == 1 ? "" : "s", tree.depth,
                     tree.depth == 1 ? "" : "s", halted);
}

}  // namespace

void TreeView::shift(std::size_t node, float down) {
  boxes_[node].outline = {boxes_[node].outline.min + ImVec2(0, down), boxes_[node].outline.max + ImVec2(0, down)};
  for (const std::size_t child : tree_->nodes[node].children) shift(child, down);
}

float TreeView::place(std::size_t node, float top) {
  const std::vector<std::size_t>& children = tree_->nodes[node].children;
  ui::Rect& outline = boxes_[node].outline;
  const float height = outline.size().y, gap = ui::px(8);
  float bottom = top;
  for (const std::size_t child : children) bottom = place(child, bottom);
  const float spare = std::max(top + height + gap - bottom, 0.0F);
  for (const std::size_t child : children) shift(child, spare / 2);
  bottom += spare;
  // Among very many children the middle would be out of sight.
  outline.min.y = top + (bottom - top > room_.y && node == 0 ? 0 : (bottom - top - height - gap) / 2);
  outline.max.y = outline.min.y + height;
  return bottom;
}

// At the largest size of text that needs no scrolling, if there is one.
void TreeView::lay_out(ImVec2 room) {
  room_ = room;
  scale_ = ui::px(1);
  const int levels = tree_->nodes.back().depth + 1;
  column_width_ = std::max((room.x - ImGui::GetStyle().ScrollbarSize) / static_cast<float>(levels), ui::px(150));
  const float widest = column_width_ - std::min(0.25F * column_width_, ui::px(60)) - 2 * padding().x;
  for (const float size : {40.0F, 34.0F, 28.0F, 24.0F, 21.0F}) {
    boxes_.clear();
    for (const Node& node : tree_->nodes) {
      const Paragraph text(node.configuration, ui::px(size), widest);
      const ImVec2 corner(static_cast<float>(node.depth) * column_width_ + ui::px(2), 0);
      boxes_.push_back({text, {corner, corner + ImVec2(text.widest_line(), text.height()) + padding() * 2}});
    }
    height_ = place(0, ui::px(3));
    if (height_ <= room.y) return shift(0, (room.y - height_) / 2);
  }
}

void TreeView::draw_nodes(Controller& controller) {
  const Snapshot& snapshot = *controller.snapshot();
  const ui::Palette& colours = ui::palette();
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const ImVec2 origin = ImGui::GetCursorScreenPos();
  std::vector<bool> on_path(boxes_.size());
  for (std::size_t at : snapshot.tree_nodes_now) {
    for (; at != 0; at = tree_->nodes[at].parent) on_path[at] = true;
  }
  if (std::exchange(scrolled_to_, snapshot.tree_nodes_now) != snapshot.tree_nodes_now && !scrolled_to_.empty()) {
    const ui::Rect now = boxes_[scrolled_to_[0]].outline;
    if (!ImGui::IsRectVisible(origin + now.min, origin + now.max))
      ImGui::SetScrollY(std::max(now.min.y - room_.y / 2, 0.0F));
  }
  for (std::size_t at = 0; at < boxes_.size(); ++at) {
    const Node& node = tree_->nodes[at];
    const ui::Rect outline{origin + boxes_[at].outline.min, origin + boxes_[at].outline.max};
    if (at != 0) {
      const ui::Rect parent = boxes_[node.parent].outline;
      const ImVec2 from = origin + ImVec2(parent.max.x, parent.centre().y), to(outline.min.x, outline.centre().y);
      const ImVec2 bend((to.x - from.x) / 2, 0);
      list.AddBezierCubic(from, from + bend, to - bend, to,
                          on_path[at] ? colours.accent : ui::with_alpha(colours.muted, 0.5F),
                          ui::px(on_path[at] ? 4 : 2), 16);
    }
    if (!ImGui::IsRectVisible(outline.min, outline.max)) continue;
    ImGui::SetCursorScreenPos(outline.min);
    ImGui::Dummy(outline.size());
    if (height_ <= room_.y && boxes_[at].outline.max.x <= room_.x) ui::name_widget(fmt::format("Configuration {}", at));
    const bool can_go = takes_choices(snapshot.options), is_now = std::ranges::count(snapshot.tree_nodes_now, at) > 0;
    ui::tooltip(
        fmt::format("Step {}. {}", tree_->first_step + node.depth,
                    can_go ? "Click to make the choices that lead here." : "The generic CPU engine can go here."));
    if (ImGui::IsItemClicked()) controller.follow(at);
    const ImU32 colour = node.halted ? colours.good : colours.muted;
    list.AddRectFilled(outline.min, outline.max,
                       ui::with_alpha(colour, can_go && ImGui::IsItemHovered() ? 0.25F : 0.1F), ui::px(10));
    list.AddRect(outline.min, outline.max, is_now ? colours.accent : colour, ui::px(10), 0, ui::px(is_now ? 4 : 1.5F));
    boxes_[at].text.draw(outline.min + padding(), node.halted ? colours.good : colours.text);
    if (node.cut_short)
      ui::draw_label(list, "…", {outline.max.x + ui::px(4), outline.max.y}, {0, 1}, ui::px(ui::large_text),
                     colours.warning);
  }
  ImGui::SetCursorScreenPos(origin);
  ImGui::Dummy({column_width_ * static_cast<float>(tree_->nodes.back().depth + 1) - 1, height_});
}

void TreeView::draw(Controller& controller, ui::Rect area, bool with_controls) {
  const Snapshot& snapshot = *controller.snapshot();
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const float size = ui::px(ui::body_text);
  if (!snapshot.shows_all()) {
    ui::draw_label(list, fmt::format("The tree is for systems of up to {} membranes.", Snapshot::max_shown),
                   area.centre(), {0.5F, 0.5F}, ui::px(ui::large_text), ui::palette().muted, 0, ui::Face::regular);
  }
  if (!snapshot.tree) return;
  ui::Rect footer = ui::cut_bottom(area, ImGui::GetFrameHeight());
  if (with_controls) {
    ui::area("tree controls", ui::cut_right(footer, ui::px(240)), [&] {
      double depth = controller.tree_depth;
      if (ui::slider("Depth", depth, 1, ComputationTree::max_depth, std::to_string(controller.tree_depth),
                     "Steps to look ahead ([ ])"))
        controller.tree_depth = static_cast<int>(std::lround(depth));
    });
  }
  ui::draw_label(list, ui::fitted(summary_of(*snapshot.tree), size, footer.size().x), {footer.min.x, footer.centre().y},
                 {0, 0.5F}, size, ui::palette().muted, 0, ui::Face::regular);
  if (area.size().y < 1) return;
  if (std::exchange(tree_, snapshot.tree) != snapshot.tree || room_ != area.size() || scale_ != ui::px(1))
    lay_out(area.size());
  ImGui::SetCursorScreenPos(area.min);
  if (ImGui::BeginChild("tree", area.size(), 0, ImGuiWindowFlags_HorizontalScrollbar)) draw_nodes(controller);
  ImGui::EndChild();
  ui::name_widget("Tree of computations");
}

}  // namespace rotor::app::psys
