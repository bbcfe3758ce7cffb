#include <fmt/format.h>

#include "app/panels/heart/model/model_kernels.hpp"
#include "app/panels/heart/tabs.hpp"
#include "app/panels/heart/user/version_buttons.hpp"
#include "app/ui/widgets.hpp"
#include "sim/gpu/device.hpp"

namespace rotor::app::heart {
namespace {
using namespace cardiac;

void draw_versions(Heart& heart) {
  KernelTable native = offered_kernels(), emulated = kernel_table();
  for (KernelTable* table : {&native, &emulated}) std::erase_if(*table, std::mem_fn(&KernelInfo::is_a_users));
  const bool stand_ins = std::erase_if(native, std::mem_fn(&KernelInfo::is_emulated)) > 0;
  std::erase_if(emulated, std::not_fn(&KernelInfo::is_emulated));
  std::string name = heart.main().setup.kernel;
  if (choose_kernel(heart, native, name, "", 4)) heart.choose_kernel(name);
  if (stand_ins || (heart.main().kernel().is_emulated() && !heart.main().kernel().is_a_users())) {
    ui::note(stand_ins ? "No GPU, so emulated on the CPU:" : "Emulated on the CPU:");
    if (choose_kernel(heart, emulated, name, "##emulated")) heart.choose_kernel(name);
  } else if (const std::string reason = gpu_backend().unavailable_reason(); !reason.empty()) {
    ui::note("The others need a GPU: " + reason + ".");
  }
}

std::array<int, 5> grid_sizes_for(const Scenario& scenario) {
  if (!scenario.anatomy) return {200, 512, 1024, 2048, 4096};
  // A user's shape may be far longer than it is wide.
  const int thinness = static_cast<int>(std::clamp(std::max(scenario.size().y, scenario.size().z), 1.0, 20.0));
  return {70 / thinness, 100 / thinness, 140 / thinness, 200 / thinness, 280 / thinness};
}

void draw_grid_size(Heart& heart) {
  const std::array sizes = grid_sizes_for(heart.main().scenario());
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
  if (changed) heart.set_grid_size(n);
}

void draw_option(Heart& heart, const KernelOption& option, float width) {
  const Setup& setup = heart.main().setup;
  int value = setup.get(option);
  if (option.control == KernelOption::Control::field) {
    if (int typed = value; ui::number_field(option.label, typed, option.help, width)) value = typed;
  } else if (option.control == KernelOption::Control::checkbox) {
    if (bool on = value != 0; ui::checkbox(option.label, on, option.help)) value = on ? 1 : 0;
  } else if (option.control == KernelOption::Control::slider) {
    // A row's width moves in whole vectors of cells.
    const int unit = option.in_bytes ? bytes_of(setup.precision) : 1, step = option.in_bytes ? 16 : 1;
    const double low = option.in_bytes ? 32 : option.low, high = option.high / (option.in_bytes ? sizeof(double) : 1);
    double shown = static_cast<double>(value) / unit;
    if (ui::slider(option.label, shown, low, high, fmt::format("{:.0f}", shown), option.help, option.in_bytes, width))
      value = static_cast<int>(std::lround(shown / step)) * step * unit;
  }
  if (value != setup.get(option))
    heart.client.change_setup([&option, value](Setup& next) { next = next.with(option, value); });
}

void draw_options(Heart& heart) {
  const KernelInfo& kernel = heart.main().kernel();
  ui::heading(kernel.shape != nullptr ? kernel.shape->title : "Block");
  if (kernel.shape != nullptr) {
    const float width = ui::share_of_row(2);
    draw_option(heart, kernel.shape->across, width);
    ImGui::SameLine();
    draw_option(heart, kernel.shape->down, width);
  } else {
    ImGui::AlignTextToFramePadding();
    ui::text(heart.main().layout.resources || kernel.is_emulated() ? "This version chooses its own."
                                                                   : "This version has none.",
             ui::palette().muted);
  }
  for (const KernelOption* option : kernel.options) draw_option(heart, *option, ui::whole_row);
  if (ui::button("Show blocks and halos", "Draw how this version cuts up the tissue (Shift+B)",
                 {ui::whole_row, heart.view.show_blocks})) {
    heart.view.show_blocks = !heart.view.show_blocks;
  }
}

}  // namespace

bool choose_kernel(const Heart& heart, const KernelTable& kernels, std::string& current, const std::string& id,
                   int columns) {
  std::vector<ui::Choice> choices;
  int chosen = -1;
  for (const KernelInfo& kernel : kernels) {
    if (kernel.name == current) chosen = static_cast<int>(choices.size());
    const std::string reason = kernel.unavailable_reason(heart.main().setup.precision);
    choices.push_back(
        {kernel.version() + id, fmt::format("{}. {}", kernel.title, kernel.idea),
         reason.empty() ? "" : (gpu::device().available() ? "Cannot run: " : "Needs an NVIDIA GPU: ") + reason});
  }
  if (!ui::choose(choices, chosen, columns)) return false;
  current = kernels[chosen].get().name;
  return true;
}

void draw_kernel_tab(Heart& heart) {
  ui::heading("Version");
  ImGui::BeginDisabled(heart.snapshot().racing());  // each lane has its own buttons
  heart.main().scenario().model ? draw_model_kernels(heart) : draw_versions(heart);
  if (!heart.main().scenario().model) draw_users_versions(heart);
  ImGui::EndDisabled();
  ui::heading("Cells a side");
  draw_grid_size(heart);
  Precision precision = heart.main().setup.precision;
  if (ui::choose_one({{"f32", "Single precision: 4 bytes a value"}, {"f64", "Double precision: 8 bytes a value"}},
                     precision)) {
    heart.client.change_setup([precision](Setup& setup) { setup.precision = precision; });
  }
  if (!heart.main().scenario().model) draw_options(heart);
  ui::heading("Show");
  ui::choose_one({{"Tissue##stage", "The running simulation (G goes through these)"},
                  {"Compare", "The wave at each version's full speed, with a bar for each (F2)"},
                  {"Source", "The code of any version, whole or as a diff"},
                  {"Warp", "Step a warp through the source, and see what its loads cost"},
                  {"Race", "Two versions side by side, with equal time each"},
                  {"Speed-ups", "Every version against serial"},
                  {"Block sweep", "Every block shape, as a heat map"},
                  {"Roofline", "Every version against the device's limits"},
                  {"Cards", "Saved benchmarks side by side, with an H100's built in"}},
                 heart.view.stage, 3);
}

}  // namespace rotor::app::heart
