#include "app/panels/heart/charts.hpp"
#include "app/panels/heart/warp/pictures.hpp"
#include "app/ui/widgets.hpp"
#include "sim/cardiac/kernels/block_shape.hpp"

namespace rotor::app::heart {
namespace {
using cardiac::AccessCounts;

struct CountColumn {
  const char *heading, *unit;
  double (*value)(const AccessCounts&);
};

constexpr std::array<CountColumn, 6> columns{{
    {"Launches", "a step", [](const AccessCounts& c) { return c.per_step(c.total.launches); }},
    {"Loads", "global", [](const AccessCounts& c) { return c.per_update(c.total.global_loads.values); }},
    {"Stores", "global", [](const AccessCounts& c) { return c.per_update(c.total.global_stores.values); }},
    {"Sectors", "of 32 bytes",
     [](const AccessCounts& c) { return c.per_update(c.total.global_loads.sectors + c.total.global_stores.sectors); }},
    {"Shared", "loads and stores",
     [](const AccessCounts& c) { return c.per_update(c.total.shared_loads.values + c.total.shared_stores.values); }},
    {"Conflicts", "in the banks",
     [](const AccessCounts& c) {
       return c.per_update(c.total.shared_loads.bank_conflicts + c.total.shared_stores.bank_conflicts);
     }},
}};

}  // namespace

void draw_count_table(std::span<const std::pair<std::string, AccessCounts>> versions, const cardiac::Setup& setup) {
  if (versions.empty()) return;
  ui::title("What one cell costs in one step");
  ui::text(
      fmt::format(
          "Counted by the emulator on {0} × {0} cells in {1}, with blocks of {2}; a tile of a fixed size has its own.",
          versions.front().second.n, name_of(setup.precision), cardiac::block_options.name_in(setup)),
      ui::palette().muted);
  const ui::Rect room = take_the_rest();
  ui::name_widget("Counts");
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const ImVec2 cell{room.size().x / (columns.size() + 0.5F),
                    std::min(room.size().y / static_cast<float>(versions.size() + 1), ui::px(125))};
  const float size = std::min({ui::px(44), 0.5F * cell.y, 0.22F * cell.x});
  const auto middle_of = [&](std::size_t row) { return room.min.y + cell.y * (static_cast<float>(row) + 1.5F); };
  for (std::size_t row = 0; row < versions.size(); ++row)
    ui::draw_label(list, versions[row].first, {room.min.x, middle_of(row)}, {0, 0.5F}, size, ui::palette().accent);
  float left = room.min.x + cell.x / 2;
  for (const CountColumn& column : columns) {
    const ImVec2 heading{left + ui::px(12), room.min.y + 0.6F * cell.y};
    ui::draw_label(list, column.heading, heading, {0, 1}, 0.8F * size, ui::palette().text);
    ui::draw_label(list, column.unit, heading, {0, 0}, 0.55F * size, ui::palette().muted, 0, ui::Face::regular);
    double highest = 1e-9;
    for (const auto& version : versions) highest = std::max(highest, column.value(version.second));
    for (std::size_t row = 0; row < versions.size(); ++row) {
      const double value = column.value(versions[row].second);
      const float middle = middle_of(row), length = (cell.x - ui::px(16)) * static_cast<float>(value / highest);
      if (value > 0)
        list.AddRectFilled({left, middle - 0.38F * cell.y}, {left + length, middle + 0.38F * cell.y},
                           ui::with_alpha(ui::palette().series[1], 0.3F), ui::px(8));
      ui::draw_label(list, fmt::format("{:.{}f}", value, value == std::floor(value) ? 0 : 2), {heading.x, middle},
                     {0, 0.5F}, size, ui::palette().text);
    }
    left += cell.x;
  }
}

}  // namespace rotor::app::heart
