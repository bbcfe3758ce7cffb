#include "app/shell/screen.hpp"

#include <imgui_internal.h>

#include <algorithm>

#include "render/capture.hpp"

namespace rotor::app {

render::Image read_screen(ui::Rect area) {
  const ImGuiIO& io = ImGui::GetIO();
  const ImVec2 min = ImClamp(area.min, {}, io.DisplaySize) * io.DisplayFramebufferScale;
  const ImVec2 max = ImClamp(area.max, {}, io.DisplaySize) * io.DisplayFramebufferScale;
  return render::read_pixels(
      static_cast<int>(min.x), static_cast<int>(io.DisplaySize.y * io.DisplayFramebufferScale.y - max.y),
      std::max(static_cast<int>(max.x - min.x), 1), std::max(static_cast<int>(max.y - min.y), 1));
}

}  // namespace rotor::app
