#include <map>

#include "sim/cardiac/kernels/v5_plan.hpp"
#include "tests/helpers/helpers.hpp"

namespace rotor::cardiac {
namespace {

constexpr PatchForm small_patches{4, 4, 512, 512, true, 4}, large_patches{8, 8, 512, 912, false, 4};

template <class Action>
void for_each_tile(PatchForm form, int n, Coordinates tiles, Action action) {
  for (int tile = 0; tile < tiles.x * tiles.y; ++tile)
    action(tile, FrameMap(form, n, {tile % tiles.x, tile / tiles.x}, tiles));
}

// Who holds which cell, and which cells use which link, as the kernel goes about it.
struct Wiring {
  static constexpr int between_tiles = -1;
  std::vector<int> owners;
  std::map<std::pair<int, int>, std::vector<int>> cells_by_link;  // its tile and its number

  Wiring(PatchForm form, int n, Coordinates tiles) : owners(static_cast<std::size_t>(n) * n) {
    for_each_tile(form, n, tiles, [&](int tile, const FrameMap& map) {
      const auto index = [&](int x, int y) { return (map.down.first + y) * n + map.across.first + x; };
      for (int number = 0; number < map.frame_cells(); ++number) {
        const auto [x, y] = map.frame_cell(number);
        const int cell = index(x, y);
        const auto use = [&](Link link) {
          cells_by_link[{link.leaves_tile ? between_tiles : tile, link.number}].push_back(cell);
        };
        ++owners.at(cell);
        if (cell % n > 0) use(map.east_of({x - 1, y}));
        if (cell % n < n - 1) use(map.east_of({x, y}));
        if (cell / n > 0) use(map.south_of({x, y - 1}));
        if (cell / n < n - 1) use(map.south_of({x, y}));
      }
      for (int inside = 0; inside < map.inside.x * map.inside.y; ++inside) {
        const int x = inside % map.inside.x, y = inside / map.inside.x, cell = index(x + 1, y + 1);
        const int column = x % form.columns, row = y % form.rows;
        const Coordinates patch{x / form.columns, y / form.rows};
        const auto use = [&](int link) { cells_by_link[{tile, link}].push_back(cell); };
        ++owners.at(cell);
        if (column == 0) use(map.west_of(patch, row));
        if (column == form.columns - 1) use(map.west_of({patch.x + 1, patch.y}, row));
        if (row == 0) use(map.north_of(patch, column));
        if (row == form.rows - 1) use(map.north_of({patch.x, patch.y + 1}, column));
      }
    });
  }
};

TEST(V5FrameMap, EachCellHasOneOwnerAndEachLinkJoinsTwoNeighbours) {
  for (const PatchForm form : {small_patches, large_patches}) {
    for (const Coordinates tiles : {Coordinates{1, 1}, {2, 3}, {4, 2}}) {
      for (int n = 40; n < 48; ++n) {
        SCOPED_TRACE(testing::Message() << n << " in " << tiles.x << " x " << tiles.y << " of " << form.rows);
        const Wiring wiring(form, n, tiles);
        EXPECT_THAT(wiring.owners, testing::Each(1));
        for (const auto& [link, cells] : wiring.cells_by_link) {
          ASSERT_EQ(cells.size(), 2);
          const int first = std::ranges::min(cells), distance = std::ranges::max(cells) - first;
          ASSERT_TRUE(distance == n || (distance == 1 && first % n != n - 1));
          const auto [tile, number] = link;
          ASSERT_LT(number, tile == Wiring::between_tiles ? mail_bytes(n, tiles, 4) / 16 : form.spare_link());
        }
      }
    }
  }
}

TEST(V5Plan, FramedTilesFitTheCardAndTheirForm) {
  const std::array forms{FramedForm{small_patches, 90'000}, FramedForm{large_patches, 230'000}};
  gpu::Device card{.multiprocessors = 132, .single_to_double_ratio = 2, .shared_memory_per_block = 232'448};
  for (int n = 200; n <= 2048; n += n < 2000 ? 37 : 1) {
    const std::optional<FramedPlan> plan = plan_framed_tiles(card, forms, n);
    ASSERT_TRUE(plan || (n > 1700 && n % 8 != 0)) << n;
    if (!plan) continue;
    EXPECT_LE(plan->tiles.x * plan->tiles.y, card.multiprocessors);
    const PatchForm form = forms[plan->form].patch;
    for_each_tile(form, n, plan->tiles, [&](int /*tile*/, const FrameMap& map) {
      EXPECT_THAT(map.patches(), testing::AllOf(testing::Ge(1), testing::Le(form.threads))) << n;
      EXPECT_LE(map.frame_cells(), form.frame_capacity) << n;
    });
  }
  EXPECT_FALSE(plan_framed_tiles(card, forms, 2200));
  card.shared_memory_per_block = 101'376;
  EXPECT_TRUE(plan_framed_tiles(card, forms, 1000));
  EXPECT_FALSE(plan_framed_tiles(card, forms, 2048));
}

}  // namespace
}  // namespace rotor::cardiac
