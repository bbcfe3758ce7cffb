#include <imgui.h>
#include <imgui_stdlib.h>

#include <utility>

#include "app/ui/field_errors.hpp"
#include "app/ui/widgets.hpp"
#include "support/decimal.hpp"
#include "support/error.hpp"

namespace rotor::app::ui {
namespace {
std::string latest_edit;  // one field has the keyboard at a time
std::vector<std::string> errors;
}  // namespace

bool number_field(const std::string& name, int& value, std::string_view tip, float width,
                  std::string_view instead_of_zero) {
  const bool hints = value == 0 && !instead_of_zero.empty();
  std::string shown = hints ? "" : std::to_string(value);
  ImGui::SetNextItemWidth(width);  // whole_row, being negative, reaches the right edge
  if (ImGui::InputText(("##" + name).c_str(), &shown, ImGuiInputTextFlags_AutoSelectAll)) latest_edit = shown;
  if (hints && !ImGui::IsItemActive()) {
    draw_label(*ImGui::GetWindowDrawList(), instead_of_zero, (ImGui::GetItemRectMin() + ImGui::GetItemRectMax()) / 2,
               {0.5F, 0.5F}, ImGui::GetFontSize(), palette().muted, 0, Face::regular);
  }
  const bool finished = ImGui::IsItemDeactivatedAfterEdit();
  name_widget(name);
  tooltip(tip);
  if (!finished || latest_edit.empty()) return false;
  try {
    value = parse_int(std::exchange(latest_edit, {}));
    return true;
  } catch (const InputError& error) {
    errors.push_back(fmt::format("{}: {}", name.substr(0, name.find("##")), error.what()));
    return false;
  }
}

std::vector<std::string> take_field_errors() { return std::exchange(errors, {}); }

}  // namespace rotor::app::ui
