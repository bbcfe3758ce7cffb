#include "app/panels/heart/kernel_facts.hpp"

#include <fmt/format.h>

#include "app/ui/widgets.hpp"
#include "sim/cardiac/kernels/cpu_options.hpp"
#include "sim/cardiac/kernels/kernels.hpp"
#include "support/units.hpp"

namespace rotor::app::heart {
namespace {

void fact(std::string_view name, const std::string& value) {
  const float right = ImGui::GetCursorScreenPos().x + ImGui::GetContentRegionAvail().x;
  ui::text(name, ui::palette().muted);
  ui::draw_label(*ImGui::GetWindowDrawList(), value, {right, ImGui::GetItemRectMin().y}, {1, 0}, ImGui::GetFontSize(),
                 ui::palette().text);
}

}  // namespace

void draw_kernel_idea(const cardiac::KernelInfo& kernel) {
  ui::title(fmt::format("{}: {}", kernel.name, kernel.title));
  ui::text(kernel.idea);
}

void draw_kernel_resources(const Heart& heart) {
  const cardiac::Snapshot::Lane& lane = heart.main();
  const cardiac::KernelLayout& layout = lane.layout;
  if (const auto& resources = layout.resources) {
    fact("Threads a block", std::to_string(resources->threads));
    fact("Registers a thread", std::to_string(resources->registers));
    fact("Shared memory a block", format_bytes(resources->shared_bytes));
    fact("Occupancy", fmt::format("{:.0f}%", 100 * resources->occupancy));
  } else if (!lane.kernel().is_emulated() && lane.kernel().backend->traits.shares_host_memory) {
    fact("Threads", std::to_string(threads_used(lane.setup)));
    if (lane.kernel().has_option(cardiac::threads_option)) fact("Vectors", cardiac::simd_target());
  }
  if (lane.scenario().model) fact("States", std::to_string(lane.scenario().fields().size()));
  fact("Steps between trips to memory", layout.stays_on_chip ? "all" : std::to_string(layout.steps_per_pass));
  fact(lane.scenario().model ? "Bytes a cell and step, without halos" : "Bytes moved a cell and step",
       format_number(layout.values_moved * bytes_of(lane.setup.precision)));
}

}  // namespace rotor::app::heart
