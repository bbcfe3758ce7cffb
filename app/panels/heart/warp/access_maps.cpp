#include <set>

#include "app/panels/heart/charts.hpp"
#include "app/panels/heart/overlays.hpp"
#include "app/panels/heart/warp/pictures.hpp"
#include "app/ui/widgets.hpp"

namespace rotor::app::heart {
namespace {
using cardiac::Area;
using cardiac::LaunchTrace;
using emulator::TracedAccess;

bool is_global(const TracedAccess& access) { return access.space == emulator::Space::global; }
int cells_in(Area area) { return (area.right - area.left) * (area.bottom - area.top); }
Area joined(Area a, Area b) {
  return {std::min(a.left, b.left), std::min(a.top, b.top), std::max(a.right, b.right), std::max(a.bottom, b.bottom)};
}

// The cells that travel with a lane's own: its sector's.
Area cells_moved(const LaunchTrace& launch, const TracedAccess& access, int lane) {
  const auto [array, x, y] = launch.cell_of(access, lane);
  if (!is_global(access)) return {x, y, x + 1, y + 1};
  const int left = x - static_cast<int>(access.addresses[lane] % emulator::sector_bytes) / launch.value_bytes;
  return {left, y, left + emulator::sector_bytes / launch.value_bytes, y + 1};
}

Area extent_of(const LaunchTrace& launch, const TracedAccess& access) {
  Area extent = cells_moved(launch, access, std::countr_zero(access.lanes));
  emulator::for_each_lane(access.lanes, [&](int lane) { extent = joined(extent, cells_moved(launch, access, lane)); });
  return extent;
}

// Whether another lane wants another word of its bank in the same pass. Doubles go half a warp at a time.
bool is_in_conflict(const TracedAccess& access, int lane) {
  const int lanes_a_pass = emulator::warp_size * emulator::bank_bytes / std::max(access.bytes, emulator::bank_bytes);
  bool found = false;
  emulator::for_each_lane(access.shared.bank_conflicts > 0 ? access.lanes : 0, [&](int other) {
    found |= other / lanes_a_pass == lane / lanes_a_pass && access.addresses[other] != access.addresses[lane] &&
             emulator::bank_of(access.addresses[other]) == emulator::bank_of(access.addresses[lane]);
  });
  return found;
}

std::string cost_of(const TracedAccess& access) {
  const auto several = [](int count, const char* thing) {
    return fmt::format("{} {}{}", count, thing, count == 1 ? "" : "s");
  };
  if (!is_global(access))
    return access.shared.bank_conflicts == 0 ? "no bank conflict"
                                             : several(access.shared.bank_conflicts, "bank conflict");
  std::set<emulator::Address> wanted;
  emulator::for_each_lane(access.lanes, [&](int lane) { wanted.insert(access.addresses[lane]); });
  return fmt::format("{}, {}% used", several(access.sectors, "sector"),
                     100 * std::ssize(wanted) * access.bytes / access.sectors / emulator::sector_bytes);
}

void draw_map(const LaunchTrace& launch, const TracedAccess& access, Area area, ui::Rect room, float caption_size,
              int ringed_lane) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const ui::Palette& colours = ui::palette();
  const bool loads = access.kind == emulator::Access::Kind::load;
  const ImU32 colour = colours.series[loads ? 1 : 3];
  const std::string what =
      fmt::format("{} {}  ", loads ? "Load" : "Store", launch.cell_of(access, std::countr_zero(access.lanes)).array);
  const float what_width = ui::text_width(what, caption_size, ui::Face::bold);
  ui::draw_label(list, what, room.min, {0, 0}, caption_size, colour);
  ui::draw_label(list, ui::fitted(cost_of(access), caption_size, room.size().x - what_width),
                 room.min + ImVec2(what_width, 0), {0, 0}, caption_size,
                 access.shared.bank_conflicts > 0 ? colours.danger : colours.text, 0, ui::Face::regular);
  room.min.y += 1.2F * caption_size;

  const ImVec2 fit =
      room.size() / ImVec2(static_cast<float>(area.right - area.left), static_cast<float>(area.bottom - area.top));
  const float side = std::max(std::floor(std::min({fit.x, fit.y, ui::px(44)})), 1.0F),
              gap = side >= 8 ? std::max(1.0F, std::round(side / 14)) : 0;
  const auto box_of = [&](Area cells, float inset) {
    const auto corner = [&](int x, int y) {
      return ImVec2(std::floor(room.min.x), std::floor(room.min.y)) +
             ImVec2(static_cast<float>(x - area.left), static_cast<float>(y - area.top)) * side;
    };
    return ui::Rect{corner(cells.left, cells.top) + ImVec2(inset, inset),
                    corner(cells.right, cells.bottom) - ImVec2(inset, inset)};
  };
  const auto fill = [&](int x, int y, ImU32 paint) {
    const ui::Rect box = box_of({x, y, x + 1, y + 1}, gap);
    list.AddRectFilled(box.min, box.max, paint);
    return box;
  };
  cardiac::for_each_cell(area, [&](int x, int y) { fill(x, y, colours.control); });
  emulator::for_each_lane(access.lanes, [&](int lane) {
    const auto [array, x, y] = launch.cell_of(access, lane);
    const ui::Rect box = fill(x, y, is_in_conflict(access, lane) ? colours.danger : colour);
    if (!is_global(access) && side >= ui::px(20))
      ui::draw_label(list, std::to_string(emulator::bank_of(access.addresses[lane])), box.centre(), {0.5F, 0.5F},
                     0.7F * side, colours.page);
  });
  emulator::for_each_lane(is_global(access) ? access.lanes : 0, [&](int lane) {
    const ui::Rect sector = box_of(cells_moved(launch, access, lane), gap / 2);
    list.AddRect(sector.min, sector.max, colours.accent, gap, 0, std::max(gap, ui::px(2)));
  });
  if (ringed_lane < 0 || !emulator::has_lane(access.lanes, ringed_lane)) return;
  const auto [array, x, y] = launch.cell_of(access, ringed_lane);
  draw_ring(list, box_of({x, y, x + 1, y + 1}, 0).centre(), std::max(0.7F * side, ui::px(8)), colours.danger,
            ui::px(4));
}

}  // namespace

void draw_accesses(const LaunchTrace& launch, const emulator::LineStep& step, int ringed_lane,
                   std::optional<emulator::Address> ringed_address) {
  const std::vector<TracedAccess>& accesses = step.accesses;
  if (accesses.empty()) {
    const ui::FontScope large(ui::Face::regular, ui::large_text);
    return ui::text(step.ends_at_barrier
                        ? "The warp waits here until every other warp of its block has arrived."
                        : "This step works in registers, and touches no memory. Lines come in the compiler's order.",
                    ui::palette().muted);
  }
  ui::Rect room = take_the_rest();
  ui::name_widget("Accesses");
  const bool any_global = std::ranges::any_of(accesses, is_global);
  ui::draw_label(*ImGui::GetWindowDrawList(),
                 any_global
                     ? "A square is a cell. A frame is a 32-byte sector, which memory can only send whole."
                     : "A square is a cell of the tile, with its bank. Red ones share a bank, and must take turns.",
                 ui::cut_bottom(room, ui::px(ui::body_text)).min, {0, 0}, ui::px(ui::body_text), ui::palette().muted, 0,
                 ui::Face::regular);

  // One frame for all shows how they differ, unless they lie far apart, as the edges' ghost cells do.
  Area common = extent_of(launch, accesses.front());
  for (const TracedAccess& access : accesses) common = joined(common, extent_of(launch, access));
  const bool together = cells_in(common) <= 2000;
  const Area typical = together ? common : extent_of(launch, accesses.front());

  const int count = static_cast<int>(accesses.size());
  const float caption = ui::px(ui::large_text - 2);
  const ImVec2 spacing = ui::px(24, 10);
  const auto size_with = [&](int columns) {
    return (room.size() + spacing) /
               ImVec2(static_cast<float>(columns), static_cast<float>(cardiac::divide_up(count, columns))) -
           spacing;
  };
  const auto side_with = [&](int columns) {
    return std::min(size_with(columns).x / static_cast<float>(typical.right - typical.left),
                    (size_with(columns).y - 1.2F * caption) / static_cast<float>(typical.bottom - typical.top));
  };
  int columns = 1;
  for (int more = 2; more <= std::min(count, 4); ++more) {
    if (side_with(more) > side_with(columns)) columns = more;
  }
  const ImVec2 size = size_with(columns);
  for (int i = 0; i < count; ++i) {
    const std::div_t place = std::div(i, columns);
    const ImVec2 corner =
        room.min + (size + spacing) * ImVec2(static_cast<float>(place.rem), static_cast<float>(place.quot));
    const bool ringed = ringed_lane >= 0 && (!ringed_address || accesses[i].addresses[ringed_lane] == ringed_address);
    draw_map(launch, accesses[i], together ? common : extent_of(launch, accesses[i]), {corner, corner + size},
             std::min(caption, size.x / 15), ringed ? ringed_lane : -1);
  }
}

}  // namespace rotor::app::heart
