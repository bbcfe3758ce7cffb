#include "sim/cardiac/live/live_lab.hpp"
#include "sim/cardiac/measure/campaign.hpp"
#include "tests/sim/cardiac/fixtures.hpp"

namespace rotor::cardiac {
namespace {

// Plays the window's part.
struct Viewer {
  Lab& lab;
  std::vector<Texel> texels;

  Snapshot frame(double seconds) {
    const int n = lab.simulation().tissue().n();
    texels.resize(static_cast<std::size_t>(n) * n);
    std::vector canvases{Canvas{n, 1, 0, texels.data()}};
    if (!lab.suits(canvases)) canvases.push_back(canvases[0]);
    lab.begin_frame(seconds);
    while (lab.has_work_between_frames()) lab.work({});
    while (!lab.work(canvases)) continue;
    return lab.snapshot();
  }

  Snapshot frames(int count, double seconds) {
    while (--count > 0) frame(seconds);
    return frame(seconds);
  }
};

TEST(Lab, KeepsItsPaceAndStandsStillWhenPaused) {
  Lab lab(classic_on(64), {});
  Viewer viewer{lab};
  lab.set_pace(40);
  EXPECT_NEAR(viewer.frames(50, 0.02).main().course.time, 40, 0.1);
  lab.set_running(false);
  const long long steps = viewer.frames(5, 0.02).main().course.steps;
  lab.single_step();
  EXPECT_EQ(viewer.frames(5, 0.02).main().course.steps, steps + 1);
}

TEST(Lab, GoesOnFromARewindAsItDidTheFirstTime) {
  Lab lab(classic_on(64), {});
  Viewer viewer{lab};
  const Snapshot end = viewer.frames(30, 0.1);
  const std::string bits = bits_of(lab.simulation().tissue());
  lab.rewind_to(60);
  const Snapshot rewound = viewer.frame(0.1);
  EXPECT_NEAR(rewound.main().course.time, 60, 4);
  EXPECT_EQ(rewound.moment_times.back(), end.main().course.time) << "the future is kept until the run goes on";
  lab.single_step();
  EXPECT_LT(viewer.frame(0.1).moment_times.back(), 65);
  lab.edit([&](Simulation& simulation) { simulation.advance(end.main().course.steps - simulation.course().steps); });
  EXPECT_TRUE(bits_of(lab.simulation().tissue()) == bits);
}

TEST(History, SpansTheRunWithinItsBudget) {
  Simulation simulation(classic_on(32), {});
  History history(10 * simulation.tissue().state_bytes());
  for (int time = 0; time <= 2000; time += 4) {
    run_until(simulation, time);
    history.offer(simulation);
    ASSERT_LE(history.bytes(), history.budget());
  }
  ASSERT_EQ(history.moments().size(), 10);
  EXPECT_EQ(history.moments().front().course.time, 0);
  for (std::size_t i = 1; i < 10; ++i)
    EXPECT_LT(history.moments()[i].course.time - history.moments()[i - 1].course.time, 500);
}

TEST(Lab, PausesAtABlowUpAndCanReturnToBeforeIt) {
  Lab lab(classic_on(64), {});
  Viewer viewer{lab};
  viewer.frames(10, 0.1);
  lab.edit([](Simulation& simulation) {
    const_cast<Tissue&>(simulation.tissue()).paint(Shape::disc({0.5, 0.5}, 0.1), Paint::set_e, 50);
  });
  const Snapshot blown = viewer.frame(0.1);
  EXPECT_TRUE(blown.blown_up);
  EXPECT_FALSE(blown.running);
  lab.return_to_last_good();
  lab.set_running(true);
  const Snapshot mended = viewer.frames(3, 0.1);
  EXPECT_FALSE(mended.blown_up);
  EXPECT_GT(mended.main().course.time, 65);
}

TEST(Lab, PausesARaceThatBlowsUp) {
  Lab lab(classic_on(64), {});
  lab.start_race("serial", "cpu");
  lab.edit([](Simulation& simulation) {
    const_cast<Tissue&>(simulation.tissue()).paint(Shape::everything(), Paint::set_e, HUGE_VAL);
  });
  EXPECT_TRUE(lab.snapshot().blown_up);
  EXPECT_FALSE(lab.running());
  lab.return_to_last_good();
  EXPECT_FALSE(lab.snapshot().blown_up);
}

TEST(Lab, TracesEverySingleStep) {
  Lab lab(classic_on(400), {});
  for (int step = 0; step < 3; ++step) lab.single_step();
  EXPECT_EQ(lab.snapshot().recent_samples.size(), 3);
}

TEST(Lab, RecordsEveryIntervalWhateverThePace) {
  Lab lab(classic_on(64), {});
  Viewer viewer{lab};
  lab.set_flat_out(true);
  lab.record_every(2.5);
  for (int frame = 0; frame < 20; ++frame) {
    const Snapshot snapshot = viewer.frame(frame % 2 * 3.0);
    EXPECT_TRUE(snapshot.is_recorded_frame);
    EXPECT_NEAR(snapshot.main().course.time, 2.5 * frame + 0.045, 0.0451);
  }
}

TEST(Lab, ARaceStartsFromOneStateAndLeavesTheRunAlone) {
  Lab lab(classic_on(64), {});
  Viewer viewer{lab};
  const double start = viewer.frames(3, 0.1).main().course.time;
  lab.start_race("serial", "auto");
  const Snapshot race = viewer.frames(200, 0.05);
  ASSERT_TRUE(race.racing());
  EXPECT_EQ(race.race_start, start);
  for (const Snapshot::Lane& lane : race.lanes) EXPECT_GT(lane.course.time, start);
  lab.configure([](Simulation& simulation) { simulation.set_grid_size(50); });
  const Snapshot again = viewer.frame(0);
  EXPECT_EQ(again.lanes.at(1).scenario().n, 50);
  EXPECT_EQ(again.lanes.at(1).course.time, start);
  lab.end_race();
  EXPECT_EQ(lab.simulation().time(), start);
}

TEST(Lab, FallsBackToTheCpuWithItsWave) {
  Lab lab(classic_on(64), {"auto"});
  Viewer{lab}.frames(3, 0.1);
  const std::string bits = bits_of(lab.simulation().tissue());
  EXPECT_TRUE(lab.fall_back_to_cpu());
  EXPECT_EQ(lab.simulation().setup().kernel, "cpu");
  EXPECT_TRUE(bits_of(lab.simulation().tissue()) == bits);
}

TEST(Traces, ForgetAProbeThatMoved) {
  Traces traces;
  traces.add(1, {0.5F, {{{0.25F, 2}}}}, std::array{Point{0, 0}});
  traces.add(2, {-1, {{{0.75F, 1}}}}, std::array{Point{1, 1}});
  traces.add_tip_count(2, 7);
  EXPECT_THAT(traces_csv(traces.between(0, 2)), testing::EndsWith("\n1.0000,0.5,,,,,,,,,\n2.0000,-1,7,0.75,1,,,,,,\n"));
}

TEST(Campaign, StopsWhenCancelled) {
  Campaign campaign(std::vector(10'000, BenchCase{{"cpu"}, 64}), false);
  campaign.cancel();
  while (!campaign.finished()) std::this_thread::sleep_for(std::chrono::milliseconds(10));
  EXPECT_TRUE(campaign.progress().cancelled);
  EXPECT_LT(campaign.progress().results.size(), 10'000);
}

TEST(Campaign, MeasuresEveryVersionAndTheRoofs) {
  const Campaign campaign(all_versions({}, 256, false), true);
  while (!campaign.finished()) std::this_thread::sleep_for(std::chrono::milliseconds(10));
  const Campaign::Progress measured = campaign.progress();
  EXPECT_EQ(measured.failure, "");
  ASSERT_EQ(measured.results.size(), gpu::device().available() ? 7 : 2);
  for (const BenchResult& result : measured.results) {
    EXPECT_GT(result.seconds_per_step, 0);
    EXPECT_GT(measured.ceilings.at(find_kernel(result.what.setup.kernel).place).flops, 0);
  }
  EXPECT_LT(measured.results.back().bytes_per_update, 16) << "the last version takes many steps a pass";
}

}  // namespace
}  // namespace rotor::cardiac
