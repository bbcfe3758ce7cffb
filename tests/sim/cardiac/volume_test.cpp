#include <numbers>

#include "sim/cardiac/live/layer.hpp"
#include "tests/sim/cardiac/volume_fixtures.hpp"

// Shapes in three dimensions, and the tools and readings on them.
namespace rotor::cardiac {
namespace {

using Volumes = EveryPlace;
FOR_EVERY_PLACE(Volumes);

TEST(Ventricle, HasItsKnownVolume) {
  EXPECT_EQ(Anatomy::ventricle().extent(140), (Extent{140, 140, 170}));
  EXPECT_EQ(Anatomy::ventricle().cells(140), 1'031'964);
}

TEST(Ventricle, HasFibresThatTurnThroughItsWall) {
  for (const auto& [millimetres, degrees] : {std::pair{60.0, 60.0}, {65, 0}, {70, -60}}) {
    const PackedFibre fibre = Anatomy::ventricle().fibre_at({millimetres / 70, 0.5, 1}, Anatomy::ventricle_fibres);
    EXPECT_EQ(fibre[0], 0);
    EXPECT_NEAR(std::atan2(fibre[2], fibre[1]) * 180 / std::numbers::pi, degrees, 0.5);
  }
}

TEST_P(Volumes, FindARingOfKnownLength) {
  const Scenario scenario = resting_volume("shape = 'slab', size = [64, 64, 64]", 64);
  const FieldSet& fields = scenario.fields();
  Checkpoint start = Simulation(scenario, {"cpu", Precision::f64}).checkpoint(host_backend());
  const VolumeGrid<double> grid = start.tissue.volume_grid<double>();
  for_each_centre(scenario.extent(), [&](int x, int y, int z, Point) {
    const auto i = grid.voxel(x, y, z);
    grid.e[i] = fields.potential_span.at(fields.centre_e + (std::hypot(x - 31.5, y - 31.5) - 20) / 20);
    grid.r[i] = fields.recovery_span.at(fields.centre_r + (z - 31.7) / 20);
  });
  const TipScan scan = Simulation(start, setup()).tip_scan();
  ASSERT_EQ(scan.filaments.size(), 1);
  EXPECT_TRUE(scan.filaments[0].is_closed());
  EXPECT_EQ(scan.filaments[0].points.size(), 161);
  EXPECT_NEAR(scan.filament_length * 64, 125.7, 0.5);
}

TEST_P(Volumes, CarryAStimulusToAProbeUnlessAScarLiesBetween) {
  Simulation simulation(resting_volume(small_slab, 36, "probe = [{ centre = [11, 4, 2] }]"), setup());
  const auto peak_after_stimulus = [&] {
    simulation.restart();
    simulation.stimulate(Shape::disc({0, 0.3, 0.3}, 0.25));
    run_until(simulation, 40);
    return simulation.signals().probes[0].e;
  };
  EXPECT_GT(peak_after_stimulus(), 0.8);
  simulation.paint_scar({Shape::box({0.5, 0, 0}, {0.53, 1, 1})});
  EXPECT_EQ(peak_after_stimulus(), 0);
  simulation.remove_scars();
  EXPECT_GT(peak_after_stimulus(), 0.8);
}

TEST_P(Volumes, KeepTheirShapeWhenScarIsErasedOrAllIsStimulated) {
  Simulation simulation(resting_volume("shape = 'ventricle'", 24), setup());
  simulation.paint_scar({Shape::everything(), true});
  simulation.stimulate(Shape::everything());
  simulation.advance(3);
  std::vector<VolumeTexel> texels(simulation.tissue().extent().cells());
  simulation.draw({.n = 24, .volume = simulation.tissue().extent(), .volume_texels = texels.data()});
  EXPECT_EQ(std::ranges::count_if(texels, [](VolumeTexel texel) { return texel.e > 128; }),
            Anatomy::ventricle().cells(24));
}

TEST_P(Volumes, GiveAnEcgThatRisesAsAWaveNearsTheElectrode) {
  for (const double side : {0.0, 0.8}) {
    Simulation simulation(resting_volume(small_slab, 36), setup());
    simulation.stimulate(Shape::box({side, 0, 0}, {side + 0.2, 1, 1}));
    run_until(simulation, 8);
    EXPECT_GT(simulation.signals().ecg * (side == 0 ? 1 : -1), 0.01);
  }
}

TEST_P(Volumes, GoOnAlikeFromACheckpointHoweverTheStepsAreSplit) {
  Scenario scenario = porous_volume();
  scenario.stimuli.push_back({.shape = Shape::disc({0.3, 0.2, 0.2}, 0.2), .at = 0.3, .every = 1, .duration = 0.4});
  Simulation simulation = noisy_volume(scenario, setup());
  const Checkpoint start = simulation.checkpoint(host_backend());
  simulation.advance(60);
  const std::string expected = bits_of(simulation.tissue());
  simulation.paint_scar({Shape::disc({0.5, 0.3, 0.2}, 0.12)});
  simulation.advance(3);
  simulation.return_to(start);
  for (const int steps : {1, 7, 52}) simulation.advance(steps);
  EXPECT_EQ(bits_of(simulation.tissue()), expected);
}

TEST_P(Volumes, KeepTheirWaveOnAnotherGrid) {
  Scenario scenario = resting_volume("shape = 'ventricle'", 28);
  scenario.start = Scenario::Start::spiral;
  scenario.start_centre = Point{0.9, 0.5, 0.7};
  Simulation simulation(scenario, setup());
  const Norms before = simulation.norms();
  simulation.set_grid_size(41);
  EXPECT_EQ(simulation.tissue().cells(), Anatomy::ventricle().cells(41));
  EXPECT_NEAR(simulation.norms().l2, before.l2, 0.02);
}

TEST_P(Volumes, AreRefusedBeforeMemoryIsTaken) {
  EXPECT_THAT(test::refusal([] { Simulation(resting_volume("shape = 'ventricle'", 9000), setup()); }),
              testing::HasSubstr("9000 x 9000 x 10929"));
}

}  // namespace
}  // namespace rotor::cardiac
