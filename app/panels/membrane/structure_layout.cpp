#include "app/panels/membrane/structure_layout.hpp"

#include <algorithm>
#include <cmath>

namespace rotor::app::psys {
namespace {

using namespace membrane;
using Box = StructureLayout::Box;

ui::Rect inset(ui::Rect rect, ImVec2 by) {
  const ImVec2 margin{std::min(by.x, rect.size().x * 0.1F), std::min(by.y, rect.size().y * 0.12F)};
  return {rect.min + margin, rect.max - margin};
}

// Part of a rectangle that is cut into equal columns and rows.
ui::Rect tile(ui::Rect whole, int columns, int rows, float column, float row) {
  const ImVec2 size = whole.size() / ImVec2(static_cast<float>(columns), static_cast<float>(rows));
  const ImVec2 corner = whole.min + size * ImVec2(column, row);
  return {corner, corner + size};
}

class Arranger {
 public:
  Arranger(const Snapshot& snapshot, bool selecting, float text_size)
      : snapshot_(snapshot), selecting_(selecting), layout_{text_size} {
    layout_.membranes.resize(snapshot.shown.size());
  }

  StructureLayout arrange(ui::Rect area) {
    if (snapshot_.problem->model.is_tissue()) {
      arrange_tissue(area);
    } else {
      const ui::Rect strip = ui::cut_top(area, 1.4F * layout_.text_size);
      layout_.environment = {strip, {strip.min + ui::px(140, 0), strip.max}};
      nest(0, inset(area, ui::px(10, 8)));
    }
    return layout_;
  }

 private:
  static Box leaf(ui::Rect outline, bool has_caption) {
    Box box{outline, inset(outline, ui::px(14, 12)), has_caption && outline.size().y > ui::px(120)};
    if (box.captioned) box.contents.min.y += ui::px(ui::body_text) + std::min(ui::px(8), outline.size().y * 0.03F);
    return box;
  }

  void place_leaf(std::size_t index, ui::Rect outline) {
    layout_.membranes[index] = leaf(outline, !snapshot_.shown[index].candidate.words.empty());
  }

  // The grid whose tiles are largest, counting a tile's width for less than its height as text runs sideways.
  static int best_columns(int count, ImVec2 room) {
    const auto score = [&](int columns) {
      const int rows = (count + columns - 1) / columns;
      const ImVec2 size = room / ImVec2(static_cast<float>(columns), static_cast<float>(rows));
      return std::min(size.x / 1.3F, size.y) * (rows * columns == count ? 1.2F : 1);
    };
    int best = 1;
    for (int columns = 2; columns <= count; ++columns) best = score(columns) > score(best) ? columns : best;
    return best;
  }

  void nest(std::size_t index, ui::Rect outline) {
    std::vector<std::size_t> children;
    for (const ShownMembrane& membrane : snapshot_.shown) {
      if (membrane.parent == index) children.push_back(membrane.index);
    }
    if (children.empty()) return place_leaf(index, outline);
    ui::Rect rest = inset(outline, ui::px(14, 12));
    const Paragraph own(contents_of(snapshot_, selecting_, index + 1), layout_.text_size,
                        {rest.size().x, rest.size().y * 0.3F});
    layout_.membranes[index] = {outline, {rest.min, {rest.max.x, rest.min.y + own.height() + 1}}};
    rest.min.y += own.height();
    const int count = static_cast<int>(children.size()), columns = best_columns(count, rest.size());
    for (int i = 0; i < count; ++i) {
      const int column = i % columns, row = i / columns;
      nest(children[i], inset(tile(rest, columns, (count + columns - 1) / columns, column, row), ui::px(11, 11)));
    }
  }

  // Whether the first cell is alone of its label and has a rule with every other label.
  bool has_central_cell() const {
    const Label first = snapshot_.shown[0].label;
    return std::all_of(snapshot_.shown.begin() + 1, snapshot_.shown.end(), [&](const ShownMembrane& cell) {
      return snapshot_.links->contains(std::minmax(first, cell.label));
    });
  }

  // Cells go clockwise round the edge, and the environment, with the central cell if there is one, in the middle.
  void arrange_tissue(ui::Rect area) {
    const int first = has_central_cell() ? 1 : 0, count = static_cast<int>(snapshot_.shown.size()) - first;
    const ui::Rect middle = count <= 8 ? arrange_in_two_rows(area, first, count) : arrange_in_ring(area, first, count);
    const ImVec2 half =
        ImVec2(std::min(middle.size().x * 0.44F, ui::px(420)), std::min(middle.size().y * 0.3F, ui::px(80)));
    const ImVec2 centre = middle.centre();
    layout_.inside = middle;
    if (first == 0) {
      layout_.environment = leaf({centre - half * ImVec2(0.6F, 1), centre + half * ImVec2(0.6F, 1)}, false);
      return;
    }
    place_leaf(0, {centre - half, centre + half * ImVec2(0.2F, 1)});
    layout_.environment = leaf({centre + half * ImVec2(0.4F, -1), centre + half}, false);
  }

  ui::Rect arrange_in_two_rows(ui::Rect area, int first, int count) {
    const float height = area.size().y * 0.34F;
    const int above = (count + 1) / 2, below = count - above;
    const ui::Rect top = ui::cut_top(area, height), bottom = below > 0 ? ui::cut_bottom(area, height) : ui::Rect();
    for (int i = 0; i < count; ++i) {
      const ui::Rect place = i < above ? tile(top, above, 1, i, 0) : tile(bottom, below, 1, count - 1 - i, 0);
      place_leaf(first + i, inset(place, ui::px(12, 12)));
    }
    return area;
  }

  ui::Rect arrange_in_ring(ui::Rect area, int first, int count) {
    const int half_way = (count + 1) / 2 + 2, rows = std::max(3, half_way * 9 / 20), columns = half_way - rows;
    int column = 0, row = 0;
    for (int i = 0; i < count; ++i) {
      place_leaf(first + i, inset(tile(area, columns, rows, column, row), ui::px(9, 11)));
      if (row == 0 && column < columns - 1) {
        ++column;
      } else if (column == columns - 1 && row < rows - 1) {
        ++row;
      } else {
        --(column > 0 ? column : row);
      }
    }
    return {tile(area, columns, rows, 1, 1).min, tile(area, columns, rows, columns - 1, rows - 1).min};
  }

  const Snapshot& snapshot_;
  bool selecting_;
  StructureLayout layout_;
};

}  // namespace

const ShownObjects& contents_of(const Snapshot& snapshot, bool selecting, std::size_t region) {
  if (selecting) return snapshot.selection->regions[region];
  return region == 0 ? snapshot.environment : snapshot.shown[region - 1].contents;
}

StructureLayout lay_out(const Snapshot& snapshot, bool selecting, ui::Rect area) {
  StructureLayout layout;
  for (const float size : {56.0F, 42.0F, 34.0F, 28.0F, 24.0F, 21.0F}) {
    layout = Arranger(snapshot, selecting, ui::px(size)).arrange(area);
    const auto fits = [&](const ShownMembrane& membrane) {
      return Paragraph(contents_of(snapshot, selecting, membrane.index + 1), layout.text_size,
                       layout.membranes[membrane.index].contents.size())
          .whole();
    };
    if (std::ranges::all_of(snapshot.shown, fits)) break;
  }
  return layout;
}

}  // namespace rotor::app::psys
