#include "app/panels/improve/views.hpp"
#include "app/ui/widgets.hpp"

namespace rotor::app::evolution {

void draw_method() {
  constexpr std::array<std::pair<const char*, const char*>, 5> stages{{
      {"Breed", "Move a switch of the v4 kernel, or delete, replace or copy one of its lines. Cross the fastest."},
      {"Compile", "NVRTC builds every mutant. One whose machine code has been seen is not checked again."},
      {"Check", "Every cell of a random tissue must get the reference's bits. A crash or a hang ends only a worker."},
      {"Time", "Those that are right take turns on the GPU, and the fastest survive."},
      {"Finals", "Each change that does not help is dropped, and the winner must pass on sizes it never saw."},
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
