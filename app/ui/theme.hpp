#pragma once

#include <imgui.h>

#include <array>

namespace rotor::app::ui {

struct Palette {
  ImU32 page, card, control, control_hovered, line;
  ImU32 text, muted;
  ImU32 accent, on_accent;
  ImU32 good, warning, danger;
  std::array<ImU32, 6> series;  // for plots; colour-blind eyes can tell them apart
};

const Palette& palette();
ImU32 with_alpha(ImU32 colour, float alpha);
inline ImVec4 as_vec4(ImU32 colour) { return ImGui::ColorConvertU32ToFloat4(colour); }

// Sizes in the code are pixels of a 1920 x 1080 window at 100%; this turns one into pixels of the real window.
float px(float design_size);
inline ImVec2 px(float x, float y) { return {px(x), px(y)}; }

enum class Face { regular, bold, mono };
inline constexpr float small_text = 19, body_text = 22, large_text = 28, title_text = 36;
ImFont* font(Face face);

// Sets the font until it goes out of scope.
class FontScope {
 public:
  explicit FontScope(Face face, float design_size = body_text) { ImGui::PushFont(font(face), design_size); }
  FontScope(const FontScope&) = delete;
  FontScope& operator=(const FontScope&) = delete;
  ~FontScope() { ImGui::PopFont(); }
};

void load_fonts();
// Call between frames.
void apply_theme(bool dark, float scale);

}  // namespace rotor::app::ui
