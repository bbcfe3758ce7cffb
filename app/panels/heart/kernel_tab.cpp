#include <fmt/format.h>

#include "app/panels/heart/tabs.hpp"
#include "app/ui/widgets.hpp"
#include "sim/gpu/device.hpp"

namespace rotor::app::heart {
namespace {
using namespace cardiac;

void draw_versions(Heart& heart) {
  int chosen = -1;
  const std::vector<ui::Choice> choices = kernel_choices(heart, heart.main().setup.kernel, "", chosen);
  if (ui::choose(choices, chosen, 3)) heart.choose_kernel(kernel_menu()[chosen].name);
  if (const std::string reason = kernel_table().back().unavailable_reason(); !reason.empty())
    ui::note("The others need a GPU: " + reason + ".");
}

void draw_grid_size(Heart& heart) {
  constexpr std::array sizes{200, 512, 1024, 2048, 4096};
  const float width = ui::share_of_row(3);
  int n = heart.main().scenario().n;
  bool changed = false;
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    if (ui::button(std::to_string(sizes[i]), "The same tissue and wave, in more or fewer cells",
                   {width, sizes[i] == n})) {
      n = sizes[i];
      changed = true;
    }
    if (i % 3 != 2) ImGui::SameLine();
  }
  int other = std::ranges::count(sizes, n) == 0 ? n : 0;
  if (ui::number_field("Grid size", other, "Any size from 3 to what memory holds", width, "Other…")) {
    n = other;
    changed = true;
  }
  if (changed)
    heart.client.post(
        [n](Session& session) { session.configure([n](Simulation& simulation) { simulation.set_grid_size(n); }); });
}

void draw_block_shape(Heart& heart) {
  BlockShape block = heart.main().setup.block;
  const float width = ui::share_of_row(2);
  const bool new_width = ui::number_field("Block width", block.width, "Threads along a row", width);
  ImGui::SameLine();
  const bool new_height = ui::number_field("Block height", block.height, "Rows in a block", width);
  if (new_width || new_height) heart.client.change_setup([block](Setup& setup) { setup.block = block; });
}

void draw_cache_strip(Heart& heart) {
  const Setup& setup = heart.main().setup;
  double cells = static_cast<double>(setup.strip.bytes) / bytes_of(setup.precision), depth = setup.strip.depth;
  const float width = ui::share_of_row(2);
  bool changed =
      ui::slider("Width", cells, 32, 2048, fmt::format("{:.0f}", cells), "The most cells across a strip", true, width);
  ImGui::SameLine();
  changed |=
      ui::slider("Steps", depth, 1, 16, fmt::format("{:.0f}", depth), "Steps between trips to memory", false, width);
  const CacheStrip strip{static_cast<int>(std::lround(cells / 16)) * 16 * bytes_of(setup.precision),
                         static_cast<int>(std::lround(depth))};
  if (changed && strip != setup.strip) heart.client.change_setup([strip](Setup& next) { next.strip = strip; });
}

void draw_tuning(Heart& heart) {
  const KernelInfo& kernel = heart.main().kernel();
  if (kernel.tuning == KernelInfo::Tuning::block) {
    ui::heading("Block width and height");
    draw_block_shape(heart);
  } else if (kernel.tuning == KernelInfo::Tuning::cache_strip) {
    ui::heading("Block in the cache");
    draw_cache_strip(heart);
  } else {
    ui::heading("Block");
    ImGui::AlignTextToFramePadding();
    ui::text(kernel.place == Place::gpu ? "This version chooses its own." : "This version has none.",
             ui::palette().muted);
  }
  if (ui::button("Show blocks and halos", "Draw how this version cuts up the tissue (B)",
                 {ui::whole_row, heart.view.show_blocks})) {
    heart.view.show_blocks = !heart.view.show_blocks;
  }
}

}  // namespace

std::vector<ui::Choice> kernel_choices(const Heart& heart, const std::string& current, const std::string& id,
                                       int& chosen) {
  std::vector<ui::Choice> choices;
  for (const KernelInfo& kernel : kernel_menu()) {
    if (kernel.name == current) chosen = static_cast<int>(choices.size());
    const std::string reason = kernel.unavailable_reason(heart.main().setup.precision);
    choices.push_back(
        {kernel.name + id, fmt::format("{}. {}", kernel.title, kernel.idea),
         reason.empty() ? "" : (gpu::device().available() ? "Cannot run: " : "Needs an NVIDIA GPU: ") + reason});
  }
  return choices;
}

void draw_kernel_tab(Heart& heart) {
  ui::heading("Version");
  ImGui::BeginDisabled(heart.snapshot().racing());  // each lane has its own buttons
  draw_versions(heart);
  ImGui::EndDisabled();
  ui::heading("Cells a side");
  draw_grid_size(heart);
  Precision precision = heart.main().setup.precision;
  if (ui::choose_one({{"f32", "Single precision: 4 bytes a value"}, {"f64", "Double precision: 8 bytes a value"}},
                     precision)) {
    heart.client.change_setup([precision](Setup& setup) { setup.precision = precision; });
  }
  draw_tuning(heart);
  ui::heading("Show");
  ui::choose_one({{"Tissue##stage", "The running simulation (G goes through these)"},
                  {"Source", "The code of this version, as it was compiled"},
                  {"Race", "Two versions side by side, with equal time each"},
                  {"Speed-ups", "Every version against serial"},
                  {"Block sweep", "Every block shape, as a heat map"},
                  {"Roofline", "Every version against the device's limits"}},
                 heart.view.stage, 3);
}

}  // namespace rotor::app::heart
