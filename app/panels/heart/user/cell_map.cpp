#include "app/panels/heart/user/cell_map.hpp"

#include "app/panels/heart/overlays.hpp"
#include "app/ui/theme.hpp"

namespace rotor::app::heart {

void draw_cell_map(ui::Rect square, int n, cardiac::BlockShape block, std::span<const check::Cell> red,
                   std::optional<check::Cell> ringed) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const ui::Palette& colours = ui::palette();
  // With the ghost cells, and room for a thin line of wrong cells to be seen.
  const float side = (square.size().x - ui::px(8)) / static_cast<float>(n + 2),
              bulge = std::max(ui::px(4) - side, 0.0F) / 2;
  const auto corner = [&](int column, int row) {
    return square.min + ui::px(4, 4) + ImVec2(static_cast<float>(column), static_cast<float>(row)) * side;
  };
  list.AddRectFilled(corner(1, 1), corner(n + 1, n + 1), colours.control);
  constexpr int max_runs = 20'000;
  for (std::size_t first = 0, runs = 0; first < red.size() && runs < max_runs; ++runs) {
    std::size_t last = first;
    while (last + 1 < red.size() && red[last + 1] == check::Cell{red[last].row, red[last].column + 1}) ++last;
    list.AddRectFilled(corner(red[first].column, red[first].row) - ImVec2(bulge, bulge),
                       corner(red[last].column + 1, red[last].row + 1) + ImVec2(bulge, bulge), colours.danger);
    first = last + 1;
  }
  const auto rule = [&](int across, int down, ImU32 colour, float weight) {
    if (side * static_cast<float>(std::min(across, down)) < ui::px(5)) return;
    for (int x = across; x < n; x += across) list.AddLine(corner(x + 1, 1), corner(x + 1, n + 1), colour, weight);
    for (int y = down; y < n; y += down) list.AddLine(corner(1, y + 1), corner(n + 1, y + 1), colour, weight);
  };
  rule(1, 1, ui::with_alpha(colours.page, 0.6F), 1);
  rule(block.width, block.height, ui::with_alpha(colours.series[1], 0.8F), ui::px(side > ui::px(5) ? 2 : 1));
  if (!ringed) return;
  const ImVec2 centre =
      corner(std::clamp(ringed->column, 0, n + 1), std::clamp(ringed->row, 0, n + 1)) + ImVec2(side, side) / 2;
  list.PushClipRectFullScreen();
  draw_ring(list, centre, std::max(side, ui::px(10)), colours.accent, ui::px(3));
  list.PopClipRect();
}

void draw_witness(ui::Rect square, const check::Witness& witness) {
  draw_cell_map(square, witness.n, witness.block, witness.spoiled, witness.cell);
}

}  // namespace rotor::app::heart
