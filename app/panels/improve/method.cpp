#include "app/panels/improve/views.hpp"
#include "app/ui/widgets.hpp"

namespace rotor::app::evolution {

void draw_method(bool on_users_kernel) {
  using Stages = std::array<std::pair<const char*, const char*>, 5>;
  constexpr Stages for_users{{
      {"Breed", "Cross the best. Delete, replace or copy a statement, a condition or a load."},
      {"Compile", "nvcc builds each mutant, from the file as it was written."},
      {"Check", "The emulator must find serial's values, no race, and nothing out of bounds."},
      {"Time", "Those that pass take turns on the GPU. With none, their instructions are counted."},
      {"Finals", "Edits that do not help are dropped. The winner must pass the whole check."},
  }};
  constexpr Stages for_v4{{
      {"Breed", "Cross the fastest. Move a switch, or delete, replace or copy a line."},
      {"Compile", "NVRTC builds each mutant. Known machine code is not checked again."},
      {"Check", "Every cell of a random tissue must get the reference's bits."},
      {"Time", "Those that are right take turns on the GPU, and the fastest survive."},
      {"Finals", "Changes that do not help are dropped. The winner must pass on new sizes."},
  }};
  const float gap = std::clamp(ImGui::GetContentRegionAvail().y / 20, 0.0F, ui::px(44));
  for (const auto& [name, meaning] : on_users_kernel ? for_users : for_v4) {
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
