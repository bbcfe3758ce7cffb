#include "app/serve/share_dialog.hpp"

#include <fmt/format.h>

#include "app/ui/widgets.hpp"
#include "support/error.hpp"

namespace rotor::app::serve {
namespace {

// Black on white with a margin, whatever the theme, or cameras would not find it.
void draw_qr_code(const QrCode& code, float room) {
  constexpr int margin = 3;
  const float module = std::max(std::floor(room / static_cast<float>(code.side + 2 * margin)), 1.0F);
  const float side = module * static_cast<float>(code.side + 2 * margin);
  ImGui::SetCursorPosX(std::floor((ImGui::GetWindowWidth() - side) / 2));
  ImGui::Dummy({side, side});
  ui::name_widget("QR code");
  const ImVec2 corner = ImGui::GetItemRectMin();
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(corner, corner + ImVec2(side, side), IM_COL32_WHITE, module);
  for (int at = 0; at < code.side * code.side; ++at) {
    const int column = margin + at % code.side, row = margin + at / code.side;
    const ImVec2 square = corner + ImVec2(static_cast<float>(column), static_cast<float>(row)) * module;
    if (code.dark[at]) list.AddRectFilled(square, square + ImVec2(module, module), IM_COL32_BLACK);
  }
}

// The address to listen on, once one is chosen.
const char* offer_to_share() {
  ui::title("Let the class follow along");
  ui::text(
      "Anyone with the link sees this window in a browser, and can do nothing to it. The pictures are not encrypted.");
  ImGui::Spacing();
  const bool with_network =
      ui::button("Share with this network", "For phones and laptops in the hall", {.selected = true});
  ImGui::SameLine();
  const bool locally = ui::button("This computer only", "For a second screen, or a tunnel");
  ImGui::SameLine();
  return with_network ? "0.0.0.0" : locally ? "127.0.0.1" : nullptr;
}

}  // namespace

void ShareDialog::draw_address(const Sharing& sharing) {
  const std::string& address = sharing.addresses().audience;
  if (std::exchange(coded_address_, address) != address) code_ = qr_code_of(address);
  ui::title(sharing.audience() > 0 ? fmt::format("Follow along: {} watching", sharing.audience()) : "Follow along");
  code_.side > 0 ? draw_qr_code(code_, std::min(0.58F * ImGui::GetIO().DisplaySize.y, ImGui::GetContentRegionAvail().x))
                 : ui::note("A QR code needs the library libqrencode on the computer that runs Rotor.");
  {
    const ui::FontScope large(ui::Face::mono, ui::large_text);
    ui::text(address, ui::palette().accent);
  }
  if (sharing.is_only_local())
    ui::note("This address works only on the computer that runs Rotor, or through a tunnel.", ui::palette().warning);
  if (ui::button("Copy the address", "To paste in a chat or a course page")) ImGui::SetClipboardText(address.c_str());
  ImGui::SameLine();
}

void ShareDialog::draw(std::unique_ptr<Sharing>& sharing, Window& window, Notices& notices) {
  const bool opens = std::exchange(opening_, false);
  if (opens) ImGui::OpenPopup("share");
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  ImGui::SetNextWindowPos(screen / 2, ImGuiCond_Always, {0.5F, 0.5F});
  ImGui::SetNextWindowSize({std::min(ui::px(940), 0.96F * screen.x), 0});
  if (!ImGui::BeginPopupModal("share", nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove)) return;
  if (sharing) {
    draw_address(*sharing);
    if (!window.headless() && ui::button("Stop sharing", "The address ends")) sharing.reset();
    ImGui::SameLine();
  } else if (const char* const listen = offer_to_share()) {
    try {
      sharing = std::make_unique<Sharing>(ServerOptions{listen}, window, notices);
    } catch (const std::exception& error) {
      notices.error(describe(error));
    }
  }
  // A clicker has no Esc.
  const auto pressed = [](ImGuiKey key) { return ImGui::IsKeyPressed(key); };
  if (ui::button("Close##share", "Esc") ||
      (!opens &&
       std::ranges::any_of(std::array{ImGuiKey_Escape, ImGuiKey_Q, ImGuiKey_PageDown, ImGuiKey_PageUp}, pressed)))
    ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
}

}  // namespace rotor::app::serve
