#include "app/ui/widgets.hpp"

#include <imgui_stdlib.h>

#include <algorithm>
#include <cmath>

namespace rotor::app::ui {
namespace {

void plain(std::string_view words, ImU32 colour) {
  ImGui::PushStyleColor(ImGuiCol_Text, colour != 0 ? colour : palette().text);
  ImGui::TextUnformatted(begin_of(words), end_of(words));
  ImGui::PopStyleColor();
}

}  // namespace

void text(std::string_view words, ImU32 colour) {
  ImGui::PushTextWrapPos();
  plain(words, colour);
  ImGui::PopTextWrapPos();
}

void note(std::string_view words, ImU32 colour) {
  const FontScope small(Face::regular, small_text);
  text(words, colour != 0 ? colour : palette().muted);
}

void title(std::string_view words) {
  const FontScope large(Face::bold, title_text);
  text(words);
}

void heading(std::string_view words, std::string_view value, ImU32 value_colour) {
  ImGui::SetCursorPosY(ImGui::GetCursorPosY() + px(6));
  const float right = ImGui::GetCursorScreenPos().x + ImGui::GetContentRegionAvail().x;
  const FontScope bold(Face::bold, small_text);
  plain(words, palette().muted);
  draw_label(*ImGui::GetWindowDrawList(), value, {right, ImGui::GetItemRectMax().y + px(2)}, {1, 1}, px(large_text - 4),
             value_colour != 0 ? value_colour : palette().text);
}

void figure(std::string_view value, std::string_view meaning, float width) {
  const ImVec2 at = ImGui::GetCursorScreenPos();
  ImDrawList& list = *ImGui::GetWindowDrawList();
  draw_label(list, value, at, {0, 0}, px(title_text), palette().text);
  draw_label(list, meaning, at + ImVec2(0, px(title_text)), {0, 0}, px(small_text), palette().muted, 0, Face::regular);
  ImGui::Dummy({width, px(title_text + small_text + 4)});
}

void tooltip(std::string_view words) {
  if (words.empty() || ImGui::IsItemActive() || !ImGui::BeginItemTooltip()) return;
  ImGui::PushTextWrapPos(px(460));
  plain(words, 0);
  ImGui::PopTextWrapPos();
  ImGui::EndTooltip();
}

float width_of(std::string_view words) { return ImGui::CalcTextSize(begin_of(words), end_of(words), true).x; }
float resolve_width(float width) { return width < 0 ? std::max(ImGui::GetContentRegionAvail().x, 1.0F) : width; }

float share_of_row(int count) {
  const float room = ImGui::GetContentRegionAvail().x - ImGui::GetStyle().ItemSpacing.x * static_cast<float>(count - 1);
  return std::max(std::floor(room / static_cast<float>(count)), 1.0F);
}

bool button(const std::string& label, std::string_view tip, const ButtonStyle& style) {
  const Palette& colours = palette();
  ImGui::BeginDisabled(!style.disabled_because.empty());
  if (style.selected) {
    for (const ImGuiCol role : {ImGuiCol_Button, ImGuiCol_ButtonHovered, ImGuiCol_ButtonActive})
      ImGui::PushStyleColor(role, colours.accent);
    ImGui::PushStyleColor(ImGuiCol_Text, colours.on_accent);
  }
  // A button of a set width may spend its padding on its label.
  const ImVec2 padding = ImGui::GetStyle().FramePadding;
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {style.width != 0 ? 0 : padding.x, padding.y});
  const bool clicked = ImGui::Button(label.c_str(), {resolve_width(style.width), 0});
  ImGui::PopStyleVar();
  ImGui::PopStyleColor(style.selected ? 4 : 0);
  ImGui::EndDisabled();
  name_widget(label, width_of(label) <= ImGui::GetItemRectSize().x);
  tooltip(style.disabled_because.empty() ? tip : style.disabled_because);
  return clicked;
}

bool choose(std::span<const Choice> choices, int& chosen, int columns) {
  if (columns == 0) columns = static_cast<int>(choices.size());
  const float share = share_of_row(columns);
  float longest = 0, mean = 0;
  for (const Choice& choice : choices) {
    longest = std::max(longest, width_of(choice.label));
    mean += width_of(choice.label) / static_cast<float>(choices.size());
  }
  // In a single row that is tight, long labels take room from short ones.
  const bool tight = columns == std::ssize(choices) && longest + px(12) > share;
  bool clicked = false;
  for (int i = 0; i < std::ssize(choices); ++i) {
    const float width = tight ? std::max(std::floor(share - mean + width_of(choices[i].label)), 1.0F) : share;
    if (i % columns != 0) ImGui::SameLine();
    if (button(choices[i].label, choices[i].tip, {width, i == chosen, choices[i].disabled_because})) {
      chosen = i;
      clicked = true;
    }
  }
  return clicked;
}

bool checkbox(const std::string& label, bool& value, std::string_view tip) {
  ImGui::PushStyleVarY(ImGuiStyleVar_FramePadding, px(3));
  const bool changed = ImGui::Checkbox(label.c_str(), &value);
  ImGui::PopStyleVar();
  name_widget(label);
  tooltip(tip);
  return changed;
}

bool text_field(const std::string& name, std::string& value, std::string_view tip, float width) {
  ImGui::SetNextItemWidth(resolve_width(width));
  const bool entered = ImGui::InputText(("##" + name).c_str(), &value,
                                        ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
  name_widget(name);
  tooltip(tip);
  return entered;
}

}  // namespace rotor::app::ui
