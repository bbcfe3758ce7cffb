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

// Returns whether the user has finished an edit, which is then in latest_edit.
bool edit_number(const std::string& name, std::string shown, std::string_view tip, float width, std::string_view hint) {
  const bool hints = shown.empty();
  ImGui::SetNextItemWidth(width);  // whole_row, being negative, reaches the right edge
  if (ImGui::InputText(("##" + name).c_str(), &shown, ImGuiInputTextFlags_AutoSelectAll)) latest_edit = shown;
  if (hints && !ImGui::IsItemActive()) {
    draw_label(*ImGui::GetWindowDrawList(), hint, (ImGui::GetItemRectMin() + ImGui::GetItemRectMax()) / 2, {0.5F, 0.5F},
               ImGui::GetFontSize(), palette().muted, 0, Face::regular);
  }
  const bool finished = ImGui::IsItemDeactivatedAfterEdit();
  name_widget(name);
  tooltip(tip);
  return finished;
}

}  // namespace

bool number_field(const std::string& name, int& value, std::string_view tip, float width,
                  std::string_view instead_of_zero) try {
  const std::string shown = value == 0 && !instead_of_zero.empty() ? "" : std::to_string(value);
  if (!edit_number(name, shown, tip, width, instead_of_zero) || latest_edit.empty()) return false;
  value = parse_int(std::exchange(latest_edit, {}));
  return true;
} catch (const InputError& error) {
  report_field_error(name, error.what());
  return false;
}

bool number_field(const std::string& name, std::optional<double>& value, std::string_view tip, float width,
                  std::string_view instead_of_none) try {
  if (!edit_number(name, value ? fmt::format("{:g}", *value) : "", tip, width, instead_of_none)) return false;
  value = latest_edit.empty() ? std::nullopt : std::optional(parse_number(std::exchange(latest_edit, {})));
  return true;
} catch (const InputError& error) {
  report_field_error(name, error.what());
  return false;
}

void report_field_error(const std::string& label, const std::string& cause) {
  errors.push_back(fmt::format("{}: {}", label.substr(0, label.find("##")), cause));
}

std::vector<std::string> take_field_errors() { return std::exchange(errors, {}); }

}  // namespace rotor::app::ui
