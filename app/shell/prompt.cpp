#include "app/shell/prompt.hpp"

#include <utility>

#include "app/ui/widgets.hpp"
#include "support/error.hpp"

namespace rotor::app {

bool Prompt::draw() {
  const bool opens = !std::exchange(has_opened, true);
  if (opens) ImGui::OpenPopup("prompt");
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  ImGui::SetNextWindowPos({screen.x / 2, 0.25F * screen.y}, ImGuiCond_Always, {0.5F, 0});
  ImGui::SetNextWindowSize({std::min(ui::px(900), 0.9F * screen.x), 0});
  if (!ImGui::BeginPopupModal("prompt", nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove)) return false;

  ui::title(title);
  bool entered = false;
  ImGui::PushItemFlag(ImGuiItemFlags_NoTabStop, false);
  for (Field& field : fields) {
    ui::heading(field.label);
    if (opens && &field == &fields.front()) ImGui::SetKeyboardFocusHere();
    entered |= ui::text_field(field.label, field.text, "");
  }
  ImGui::PopItemFlag();
  if (!error.empty()) ui::text(error, ui::palette().danger);
  ImGui::Spacing();
  entered |= ui::button(button + "##prompt", "Enter", {ui::px(160), true});
  ImGui::SameLine();
  bool closes = ui::button("Cancel##prompt", "Esc", {ui::px(160)}) || ImGui::IsKeyPressed(ImGuiKey_Escape);
  try {
    if (entered) accept(fields);
    closes |= entered;
  } catch (const std::exception& refusal) {
    error = describe(refusal);
  }
  if (closes) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
  return !closes;
}

}  // namespace rotor::app
