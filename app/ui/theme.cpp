#include "app/ui/theme.hpp"

#include <implot.h>

#include <cmath>

#include "support/embedded.hpp"

namespace rotor::app::ui {
namespace {

constexpr ImU32 rgb(unsigned hex) { return IM_COL32(hex >> 16, (hex >> 8) & 0xff, hex & 0xff, 255); }

constexpr Palette dark_palette{
    rgb(0x0d1016),
    rgb(0x171b24),
    rgb(0x272d3a),
    rgb(0x363e4f),
    rgb(0x3a4252),
    rgb(0xeef1f6),
    rgb(0xa6afc0),
    rgb(0xffa94d),
    rgb(0x1a1205),
    rgb(0x5ad6a5),
    rgb(0xffd166),
    rgb(0xff7b7b),
    {rgb(0xffa94d), rgb(0x5cb8ff), rgb(0x5ad6a5), rgb(0xe690c8), rgb(0xf0e442), rgb(0xb9c2d3)}};
constexpr Palette light_palette{
    rgb(0xe9ecf1),
    rgb(0xffffff),
    rgb(0xe6eaf0),
    rgb(0xd3d9e3),
    rgb(0xc2c9d4),
    rgb(0x141922),
    rgb(0x515b6c),
    rgb(0xc2500a),
    rgb(0xffffff),
    rgb(0x08795a),
    rgb(0x8a6100),
    rgb(0xc22a2a),
    {rgb(0xc2500a), rgb(0x0868b0), rgb(0x08855f), rgb(0xa8428a), rgb(0x8a7a00), rgb(0x515b6c)}};

const Palette* current_palette = &dark_palette;

void set_colours(const Palette& p) {
  const auto set = [](ImU32 colour, std::initializer_list<ImGuiCol> roles) {
    for (const ImGuiCol role : roles) ImGui::GetStyle().Colors[role] = as_vec4(colour);
  };
  set(p.page, {ImGuiCol_WindowBg});
  set(p.card, {ImGuiCol_PopupBg, ImGuiCol_TitleBg, ImGuiCol_TitleBgActive});
  set(0, {ImGuiCol_ChildBg, ImGuiCol_ScrollbarBg, ImGuiCol_NavCursor});
  set(p.text, {ImGuiCol_Text, ImGuiCol_InputTextCursor});
  set(p.muted, {ImGuiCol_TextDisabled, ImGuiCol_ScrollbarGrabHovered, ImGuiCol_ScrollbarGrabActive});
  set(p.control, {ImGuiCol_Button, ImGuiCol_FrameBg, ImGuiCol_Header, ImGuiCol_TableHeaderBg});
  set(p.control_hovered, {ImGuiCol_ButtonHovered, ImGuiCol_ButtonActive, ImGuiCol_FrameBgHovered,
                          ImGuiCol_FrameBgActive, ImGuiCol_HeaderHovered, ImGuiCol_HeaderActive});
  set(p.line, {ImGuiCol_Border, ImGuiCol_Separator, ImGuiCol_ScrollbarGrab, ImGuiCol_TableBorderLight,
               ImGuiCol_TableBorderStrong});
  set(p.accent, {ImGuiCol_CheckMark, ImGuiCol_PlotHistogram});
  set(with_alpha(p.accent, 0.55F), {ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive, ImGuiCol_TextSelectedBg});
  set(IM_COL32(0, 0, 0, 150), {ImGuiCol_ModalWindowDimBg});

  ImVec4* const plot = ImPlot::GetStyle().Colors;
  plot[ImPlotCol_FrameBg] = plot[ImPlotCol_PlotBorder] = plot[ImPlotCol_AxisTick] = plot[ImPlotCol_LegendBorder] = {};
  plot[ImPlotCol_PlotBg] = as_vec4(with_alpha(p.page, 0.55F));
  plot[ImPlotCol_LegendBg] = as_vec4(with_alpha(p.card, 0.8F));
  plot[ImPlotCol_AxisGrid] = as_vec4(with_alpha(p.line, 0.7F));
  plot[ImPlotCol_AxisText] = as_vec4(p.muted);
}

void set_sizes() {
  ImGuiStyle& style = ImGui::GetStyle();
  style.WindowPadding = px(16, 14);
  style.FramePadding = px(12, 7);
  style.ItemSpacing = px(8, 8);
  style.ItemInnerSpacing = px(8, 6);
  style.CellPadding = px(8, 4);
  style.WindowRounding = style.ChildRounding = style.PopupRounding = px(12);
  style.FrameRounding = style.ScrollbarRounding = px(8);
  style.GrabRounding = px(6);
  style.GrabMinSize = px(14);
  style.ScrollbarSize = px(14);
  style.DisabledAlpha = 0.45F;

  ImPlotStyle& plot = ImPlot::GetStyle();
  plot.LineWeight = px(3);
  plot.MarkerSize = px(7);
  plot.PlotPadding = px(2, 6);
  plot.LabelPadding = px(6, 4);
  plot.AnnotationPadding = px(6, 2);
  plot.PlotMinSize = {1, 1};
  plot.MinorAlpha = 0;
}

// A fallback supplies the characters that the font before it lacks.
void add_font(const char* path, bool fallback) {
  const std::span<const char> bytes = embedded(path);
  ImFontConfig config;
  config.FontDataOwnedByAtlas = false;
  config.MergeMode = fallback;
  ImGui::GetIO().Fonts->AddFontFromMemoryTTF(const_cast<char*>(bytes.data()), static_cast<int>(bytes.size()), body_text,
                                             &config);
}

}  // namespace

const Palette& palette() { return *current_palette; }

ImU32 with_alpha(ImU32 colour, float alpha) {
  return (colour & ~IM_COL32_A_MASK) | static_cast<ImU32>(alpha * 255) << IM_COL32_A_SHIFT;
}

float px(float design_size) { return std::round(design_size * ImGui::GetStyle().FontScaleMain); }

ImFont* font(Face face) { return ImGui::GetIO().Fonts->Fonts[static_cast<int>(face)]; }

void load_fonts() {
  for (const char* path : {"fonts/Inter-Regular.ttf", "fonts/Inter-SemiBold.ttf", "fonts/SourceCodePro-Medium.ttf"}) {
    add_font(path, false);
    add_font("fonts/DejaVuSans.ttf", true);
  }
}

void apply_theme(bool dark, float scale) {
  current_palette = dark ? &dark_palette : &light_palette;
  ImGui::GetStyle().FontSizeBase = body_text;
  ImGui::GetStyle().FontScaleMain = scale;
  set_colours(palette());
  set_sizes();
}

}  // namespace rotor::app::ui
