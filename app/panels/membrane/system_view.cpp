#include "app/panels/membrane/system_view.hpp"

#include <algorithm>

#include "app/ui/widgets.hpp"
#include "sim/gpu/device.hpp"

namespace rotor::app::psys {

void draw_headline(const std::string& headline, ImU32 colour, std::string detail, ui::Rect area, bool is_answer) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const float large = ui::px(is_answer ? ui::title_text + 4 : ui::large_text);
  ui::draw_label(list, headline, {area.min.x, area.centre().y}, {0, 0.5F}, large, colour);
  area.min.x += ui::text_width(headline, large, ui::Face::bold) + ui::px(18);
  float size = ui::px(is_answer ? ui::large_text : ui::body_text);
  if (ui::text_width(detail, size) > area.size().x) size = ui::px(ui::body_text);
  detail = ui::fitted(detail, size, 1.9F * area.size().x);
  const ImVec2 extent = ImGui::GetFont()->CalcTextSizeA(size, FLT_MAX, area.size().x, detail.c_str());
  list.AddText(nullptr, size, {area.min.x, area.centre().y - extent.y / 2 + ui::px(1)},
               is_answer ? ui::palette().text : ui::palette().muted, detail.c_str(), nullptr, area.size().x);
}

bool choose_processor(membrane::Processor& processor, const char* cpu_tip, const char* gpu_tip) {
  const gpu::Device& device = gpu::device();
  const std::string why_not = device.available() ? "" : "This needs an NVIDIA GPU: " + device.unavailable_reason;
  return ui::choose_one({{"CPU", cpu_tip}, {"GPU", gpu_tip, why_not}}, processor);
}

bool choose_seed(std::uint64_t& seed) {
  const float width = ui::share_of_row(2);
  const bool another = ui::button("Next seed", "Make other random choices (S)", {width});
  ImGui::SameLine();
  int typed = static_cast<int>(std::min<std::uint64_t>(seed, INT32_MAX));
  const bool entered = ui::number_field("Seed", typed, "The same seed makes the same choices", width);
  if (another || entered) seed = another ? seed + 1 : std::max(typed, 0);
  return another || entered;
}

}  // namespace rotor::app::psys
