#include "app/ui/menu.hpp"

#include <algorithm>

namespace rotor::app::ui {
namespace {

bool entry(const Choice& choice, const std::string& id, bool is_current) {
  const ImVec2 at = ImGui::GetCursorScreenPos();
  const float width = ImGui::GetContentRegionAvail().x, size = ImGui::GetFontSize();
  const bool disabled = !choice.disabled_because.empty();
  const bool clicked =
      ImGui::Selectable(("##" + choice.label).c_str(), is_current, disabled ? ImGuiSelectableFlags_Disabled : 0);
  if (is_current) ImGui::SetItemDefaultFocus();
  if (!ImGui::IsItemVisible()) return clicked;
  name_widget(choice.label + "##" + id);
  tooltip(disabled ? choice.disabled_because : choice.tip);
  draw_label(*ImGui::GetWindowDrawList(), fitted(choice.label, size, width), at, {0, 0}, size,
             is_current ? palette().accent
             : disabled ? palette().muted
                        : palette().text,
             0, Face::regular);
  return clicked;
}

}  // namespace

int menu(const std::string& name, const std::string& current, std::string_view tip,
         const std::function<std::vector<Choice>()>& entries, float width, float least_list_width) {
  width = resolve_width(width);
  const float arrow = ImGui::GetFrameHeight();
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  if (ImGui::Button(("##" + name).c_str(), {width, 0})) ImGui::OpenPopup(name.c_str());
  name_widget(name);
  tooltip(tip);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const float margin = ImGui::GetStyle().FramePadding.x, size = ImGui::GetFontSize();
  draw_label(list, fitted(current, size, width - arrow - margin), corner + ImVec2(margin, arrow / 2), {0, 0.5F}, size,
             palette().text, 0, Face::regular);
  const ImVec2 point = corner + ImVec2(width - arrow / 2, arrow / 2);
  list.AddTriangleFilled(point + px(-7, -4), point + px(7, -4), point + px(0, 5), palette().muted);

  const float room = std::max(ImGui::GetIO().DisplaySize.y - corner.y - arrow - px(16), px(100));
  const float list_width = std::max(width, least_list_width);
  const float left = std::max(std::min(corner.x, ImGui::GetIO().DisplaySize.x - list_width), 0.0F);
  ImGui::SetNextWindowPos({left, corner.y + arrow + px(4)});
  ImGui::SetNextWindowSizeConstraints({list_width, 0}, {list_width, room});
  if (!ImGui::BeginPopup(name.c_str(), ImGuiWindowFlags_NoMove)) return -1;
  int clicked = -1;
  const std::vector<Choice> choices = entries();
  for (int i = 0; i < std::ssize(choices); ++i) {
    ImGui::PushID(i);
    if (choices[i].label.empty()) {
      ImGui::Separator();
    } else if (entry(choices[i], name, choices[i].label == current)) {
      clicked = i;
    }
    ImGui::PopID();
  }
  if (ImGui::IsKeyPressed(ImGuiKey_Escape)) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
  return clicked;
}

}  // namespace rotor::app::ui
