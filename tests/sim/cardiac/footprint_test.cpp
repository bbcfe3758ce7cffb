#include "sim/cardiac/tissue/footprint.hpp"

#include "tests/sim/cardiac/fixtures.hpp"

namespace rotor::cardiac {
namespace {

// Waves start at the left, and must not get past x = 0.6.
double max_beyond_the_wall(Simulation& simulation) {
  simulation.stimulate(Shape::box({0, 0}, {0.3, 1}));
  run_until(simulation, 60);
  const int n = simulation.tissue().n();
  const std::vector<double> values = values_of(simulation.tissue());
  double highest = 0;
  for_each_cell({n * 7 / 10, 0, n, n}, [&](int x, int y) { highest = std::max(highest, values[y * n + x]); });
  return highest;
}

TEST(Footprint, OfAThinWallHasNoGapOnAnyGridNorAfterAChangeOfGrid) {
  Scenario scenario{.length = 0.25, .start = Scenario::Start::rest};
  const std::vector<std::vector<ScarStroke>> walls{{{Shape::box({0.501, 0}, {0.503, 1})}},
                                                   {{{{0.4, 0}, {0.6, 1}, 1e-5}}},
                                                   {{Shape::box({0.45, 0}, {0.451, 0.5})},
                                                    {Shape::box({0.45, 0.5}, {0.55, 0.501})},
                                                    {Shape::box({0.55, 0.5}, {0.551, 1})}}};
  for (const auto& wall : walls) {
    scenario.scars = wall;
    for (const int n : {37, 50, 64, 100}) {
      scenario.n = n;
      Simulation direct(scenario, {});
      EXPECT_EQ(max_beyond_the_wall(direct), 0) << n;
      scenario.n = 500;
      Simulation resampled(scenario, {});
      resampled.set_grid_size(n);
      EXPECT_EQ(max_beyond_the_wall(resampled), 0) << "500 to " << n;
    }
  }
  scenario.scars = {};
  scenario.n = 50;
  Simulation open(scenario, {});
  EXPECT_GT(max_beyond_the_wall(open), 0.1);
}

TEST(Footprint, OfAThinBoxIsOneCellWideAndOfAnyOtherIsItsOwn) {
  EXPECT_EQ(Footprint(Shape::box({0, 0}, {0.002, 1}), 100).cells, Shape::box({0, 0}, {1, 100}));
  EXPECT_EQ(Footprint(Shape::box({0, 0.999}, {1, 1}), 100).cells, Shape::box({0, 99}, {100, 100}));
  EXPECT_EQ(Footprint(Shape::box({0.0625, 0}, {0.125, 1}), 8).cells, Shape::box({0.5, 0}, {1, 8}));
}

TEST(Footprint, OfALineIsAboutAsLargeAsTheLine) {
  for (const double end : {0.001, 0.1, 0.9}) {
    const Area area = Footprint({{0, 0}, {1, end}, 0.0005}, 2048).area;
    EXPECT_LT((area.right - area.left) * (area.bottom - area.top), 15 * 2048) << end;
  }
}

// The mask is what painting every cell of the grid would give, healthy sides included.
TEST(Footprint, MissesNoCellOfAnyLine) {
  constexpr int n = 61;
  std::minstd_rand random(1);
  const auto share = [&] { return static_cast<double>(random() % 1001) / 1000; };
  for (int i = 0; i < 300; ++i) {
    const Shape line{{share(), share()}, {share(), share()}, 1e-4 + 0.1 * share() * share()};
    Tissue painted(n, Precision::f32, *find_kernel("auto").backend);
    painted.paint(Shape::disc({0, 0}, 0.01), Paint::scar);
    const Tissue expected = painted.copy_to(host_backend());
    const Grid<float> grid = expected.grid<float>();
    for_each_cell({0, 0, n, n}, PaintJob<float>{grid, Paint::scar, 0, Footprint(line, n).cells});
    for_each_cell({0, 0, n, n}, CountSidesJob<float>{grid});
    painted.paint(line, Paint::scar);
    ASSERT_EQ(std::memcmp(painted.copy_to(host_backend()).grid<float>().scar, grid.scar, grid.index(0, n)), 0) << i;
  }
}

}  // namespace
}  // namespace rotor::cardiac
