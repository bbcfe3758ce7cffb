#include <imgui_internal.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "app/ui/field_errors.hpp"
#include "app/ui/widgets.hpp"
#include "support/decimal.hpp"
#include "support/error.hpp"

namespace rotor::app::ui {
namespace {

// One slider has the keyboard at a time.
struct {
  ImGuiID id = 0;
  int first_frame = 0, last_frame = 0;
  std::string text;
} typed_slider;

// Writes on the bar that was just drawn, and returns whether both texts fit.
bool label_bar(std::string_view left, std::string_view right) {
  const Rect bar{ImGui::GetItemRectMin(), ImGui::GetItemRectMax()};
  const float margin = ImGui::GetStyle().FramePadding.x, middle = bar.centre().y, size = ImGui::GetFontSize();
  const ImU32 colour = ImGui::GetColorU32(ImGuiCol_Text);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  draw_label(list, left, {bar.min.x + margin, middle}, {0, 0.5F}, size, colour, 0, Face::regular);
  draw_label(list, right, {bar.max.x - margin, middle}, {1, 0.5F}, size, colour);
  return width_of(left) + width_of(right) + 2 * margin <= bar.size().x;
}

void fill_bar(double fraction) {
  const Rect bar{ImGui::GetItemRectMin(), ImGui::GetItemRectMax()};
  const float end = std::lerp(bar.min.x, bar.max.x, static_cast<float>(std::clamp(fraction, 0.0, 1.0)));
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.PushClipRect(bar.min, {end, bar.max.y}, true);
  list.AddRectFilled(bar.min, bar.max, ImGui::GetColorU32(with_alpha(palette().accent, 0.36F)),
                     ImGui::GetStyle().FrameRounding);
  list.PopClipRect();
}

bool asks_to_type(float width) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const bool pointed_at = ImGui::IsWindowHovered() && (GImGui->CurrentItemFlags & ImGuiItemFlags_Disabled) == 0 &&
                          ImGui::IsMouseHoveringRect(corner, corner + ImVec2(width, ImGui::GetFrameHeight()));
  return pointed_at &&
         (ImGui::IsMouseClicked(ImGuiMouseButton_Right) || ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left) ||
          (ImGui::IsMouseClicked(ImGuiMouseButton_Left) && ImGui::GetIO().KeyCtrl));
}

// A field in the slider's place. Returns whether a value was entered.
bool type_value(const std::string& label, double& value, double low, double high, const SliderTyping& typing) {
  constexpr int frames_to_take_focus = 3;
  const int age = (typed_slider.last_frame = ImGui::GetFrameCount()) - typed_slider.first_frame;
  // Not before the button is up, or the field would take the click for placing its cursor.
  if (age <= 1 && ImGui::IsAnyMouseDown()) {
    typed_slider.first_frame = ImGui::GetFrameCount();
    ImGui::Dummy({ImGui::CalcItemWidth(), ImGui::GetFrameHeight()});
    return false;
  }
  ImGui::PushItemFlag(ImGuiItemFlags_NoTabStop, false);
  if (age == 1) ImGui::SetKeyboardFocusHere();
  ImGui::InputText(("##typed " + label).c_str(), &typed_slider.text, ImGuiInputTextFlags_AutoSelectAll);
  ImGui::PopItemFlag();
  name_widget(label);
  if (ImGui::IsItemDeactivated() || (age > frames_to_take_focus && !ImGui::IsItemActive())) typed_slider.id = 0;
  if (!ImGui::IsItemDeactivatedAfterEdit() || ImGui::IsKeyPressed(ImGuiKey_Escape) || typed_slider.text.empty())
    return false;
  try {
    const double typed = parse_number(typed_slider.text) / typing.unit, slack = 1e-9 * (high - low);
    if (!typing.may_leave_range && (typed < low - slack || typed > high + slack))
      refuse("it goes from {:g} to {:g}", low * typing.unit, high * typing.unit);
    value = typing.may_leave_range ? typed : std::clamp(typed, low, high);
    return true;
  } catch (const InputError& error) {
    report_field_error(label, error.what());
    return false;
  }
}

}  // namespace

SliderChange slider(const std::string& label, double& value, double low, double high, std::string_view shown,
                    std::string_view tip, bool logarithmic, float width, const SliderTyping& typing) {
  width = resolve_width(width);
  const ImGuiID id = ImGui::GetID(label.c_str());
  const int frame = ImGui::GetFrameCount();
  if (typed_slider.id == id && typed_slider.last_frame < frame - 1) typed_slider.id = 0;
  if (typed_slider.id != id && asks_to_type(width))
    typed_slider = {id, frame, frame, fmt::format("{:g}", value * typing.unit)};
  ImGui::SetNextItemWidth(width);
  if (typed_slider.id == id) {
    const bool typed = type_value(label, value, low, high, typing);
    return {typed, typed};
  }

  const auto warp = [&](double x) { return logarithmic ? std::log(x) : x; };
  float share = static_cast<float>((warp(std::clamp(value, low, high)) - warp(low)) / (warp(high) - warp(low)));
  ImGui::PushStyleColor(ImGuiCol_SliderGrab, 0U);
  ImGui::PushStyleColor(ImGuiCol_SliderGrabActive, 0U);
  const bool changed = ImGui::SliderFloat(("##" + label).c_str(), &share, 0, 1, "",
                                          ImGuiSliderFlags_NoInput | ImGuiSliderFlags_NoRoundToFormat);
  ImGui::PopStyleColor(2);
  if (changed) {
    const double warped = std::lerp(warp(low), warp(high), share);
    value = std::clamp(logarithmic ? std::exp(warped) : warped, low, high);
  }
  fill_bar(share);
  name_widget(label, label_bar(std::string_view(label).substr(0, label.find("##")), shown));
  tooltip(fmt::format("{}\nRight-click or double-click to type a value", tip));
  return {changed, false};
}

void progress_bar(double fraction, std::string_view words, float width) {
  ImGui::Dummy({resolve_width(width), ImGui::GetFrameHeight()});
  ImGui::GetWindowDrawList()->AddRectFilled(ImGui::GetItemRectMin(), ImGui::GetItemRectMax(), palette().control,
                                            ImGui::GetStyle().FrameRounding);
  fill_bar(fraction);
  label_bar(words, {});
}

}  // namespace rotor::app::ui
