#include "app/panels/improve/views.hpp"
#include "app/ui/widgets.hpp"

namespace rotor::app::evolution {

void draw_method() {
  constexpr std::array<std::pair<const char*, const char*>, 5> stages{{
      {"Breed", "Cross the fastest. Move a switch, or delete, replace or copy a line."},
      {"Compile", "NVRTC builds each mutant. Known machine code is not checked again."},
      {"Check", "Every cell of a random tissue must get the reference's bits."},
      {"Time", "Those that are right take turns on the GPU, and the fastest survive."},
      {"Finals", "Changes that do not help are dropped. The winner must pass on new sizes."},
  }};
  const float gap = std::clamp(ImGui::GetContentRegionAvail().y / 20, 0.0F, ui::px(44));
  for (const auto& [name, meaning] : stages) {
    ImGui::Dummy({1, gap});
    {
      const ui::FontScope bold(ui::Face::bold, ui::large_text);
      ui::text(name, ui::palette().accent);
    }
    const ui::FontScope large(ui::Face::regular, ui::large_text);
    ui::text(meaning);
  }
}

}  // namespace rotor::app::evolution
