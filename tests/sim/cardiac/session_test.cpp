#include "sim/cardiac/live/session_worker.hpp"
#include "sim/cardiac/measure/benchmark_job.hpp"
#include "tests/sim/cardiac/fixtures.hpp"
#include "tests/sim/cardiac/viewer.hpp"

namespace rotor::cardiac {
namespace {

TEST(Session, KeepsItsPaceAndStandsStillWhenPaused) {
  Session session(classic_on(64), {});
  Viewer viewer{session};
  session.pacer().pace = 40;
  EXPECT_NEAR(viewer.frames(50, 0.02).main().run_state.time, 40, 0.1);
  session.set_running(false);
  const long long steps = viewer.frames(5, 0.02).main().run_state.steps;
  session.single_step();
  EXPECT_EQ(viewer.frames(5, 0.02).main().run_state.steps, steps + 1);
}

TEST(Session, GoesOnFromARewindAsItDidTheFirstTime) {
  Session session(classic_on(64), {});
  Viewer viewer{session};
  const Snapshot end = viewer.frames(30, 0.1);
  const std::string bits = bits_of(session.simulation().tissue());
  session.rewind_to(60);
  const Snapshot rewound = viewer.frame(0.1);
  EXPECT_NEAR(rewound.main().run_state.time, 60, 4);
  EXPECT_EQ(rewound.checkpoint_times.back(), end.main().run_state.time) << "the future is kept until the run goes on";
  session.single_step();
  EXPECT_LT(viewer.frame(0.1).checkpoint_times.back(), 65);
  session.edit(
      [&](Simulation& simulation) { simulation.advance(end.main().run_state.steps - simulation.run_state().steps); });
  EXPECT_TRUE(bits_of(session.simulation().tissue()) == bits);
}

TEST(History, SpansTheRunWithinItsBudget) {
  Simulation simulation(classic_on(32), {});
  History history(10 * simulation.tissue().state_bytes());
  for (int time = 0; time <= 2000; time += 4) {
    run_until(simulation, time);
    history.offer(simulation);
    ASSERT_LE(history.bytes(), history.budget());
  }
  ASSERT_EQ(history.checkpoints().size(), 10);
  EXPECT_EQ(history.checkpoints().front().run_state.time, 0);
  for (std::size_t i = 1; i < 10; ++i)
    EXPECT_LT(history.checkpoints()[i].run_state.time - history.checkpoints()[i - 1].run_state.time, 500);
}

TEST(Session, PausesAtABlowUpAndCanReturnToBeforeIt) {
  Session session(classic_on(64), {});
  Viewer viewer{session};
  viewer.frames(10, 0.1);
  session.edit([](Simulation& simulation) {
    const_cast<Tissue&>(simulation.tissue()).paint(Shape::disc({0.5, 0.5}, 0.1), Paint::set_e, 50);
  });
  const Snapshot blown = viewer.frame(0.1);
  EXPECT_TRUE(blown.blown_up);
  EXPECT_FALSE(blown.running);
  session.return_to_last_good();
  session.set_running(true);
  const Snapshot mended = viewer.frames(3, 0.1);
  EXPECT_FALSE(mended.blown_up);
  EXPECT_GT(mended.main().run_state.time, 65);
}

TEST(Session, PausesARaceThatBlowsUp) {
  Session session(classic_on(64), {});
  session.start_race("serial", "cpu");
  session.edit([](Simulation& simulation) {
    const_cast<Tissue&>(simulation.tissue()).paint(Shape::everything(), Paint::set_e, HUGE_VAL);
  });
  EXPECT_TRUE(session.snapshot().blown_up);
  EXPECT_FALSE(session.pacer().running());
  session.return_to_last_good();
  EXPECT_FALSE(session.snapshot().blown_up);
}

TEST(Session, TracesEverySingleStep) {
  Session session(classic_on(400), {});
  for (int step = 0; step < 3; ++step) session.single_step();
  EXPECT_EQ(session.snapshot().recent_samples.size(), 3);
}

TEST(Session, RecordsEveryIntervalWhateverThePace) {
  Session session(classic_on(64), {});
  Viewer viewer{session};
  session.pacer().set_full_speed(true);
  session.record_every(2.5);
  for (int frame = 0; frame < 20; ++frame) {
    const Snapshot snapshot = viewer.frame(frame % 2 * 3.0);
    EXPECT_TRUE(snapshot.is_recorded_frame);
    EXPECT_NEAR(snapshot.main().run_state.time, 2.5 * frame + 0.045, 0.0451);
  }
}

TEST(Session, ARaceStartsFromOneStateAndLeavesTheRunAlone) {
  Session session(classic_on(64), {});
  Viewer viewer{session};
  const double start = viewer.frames(3, 0.1).main().run_state.time;
  session.start_race("serial", "auto");
  const Snapshot race = viewer.frames(200, 0.05);
  ASSERT_TRUE(race.racing());
  EXPECT_EQ(race.race_start, start);
  for (const Snapshot::Lane& lane : race.lanes) EXPECT_GT(lane.run_state.time, start);
  session.configure([](Simulation& simulation) { simulation.set_grid_size(50); });
  const Snapshot again = viewer.frame(0);
  EXPECT_EQ(again.lanes.at(1).scenario().n, 50);
  EXPECT_EQ(again.lanes.at(1).run_state.time, start);
  session.end_race();
  EXPECT_EQ(session.simulation().time(), start);
}

TEST(Session, FallsBackToTheCpuWithItsWave) {
  Session session(classic_on(64), {"auto"});
  Viewer{session}.frames(3, 0.1);
  const std::string bits = bits_of(session.simulation().tissue());
  EXPECT_TRUE(session.move_to_cpu());
  EXPECT_EQ(session.simulation().setup().kernel, "cpu");
  EXPECT_TRUE(bits_of(session.simulation().tissue()) == bits);
}

TEST(Traces, ForgetAProbeThatMoved) {
  Traces traces;
  traces.add(1, {0.5F, {{{0.25F, 2}}}}, std::array{Point{0, 0}});
  traces.add(2, {-1, {{{0.75F, 1}}}}, std::array{Point{1, 1}});
  traces.add_tip_count(2, 7);
  EXPECT_THAT(traces_csv(traces.between(0, 2)), testing::EndsWith("\n1.0000,0.5,,,,,,,,,\n2.0000,-1,7,0.75,1,,,,,,\n"));
}

TEST(BenchmarkJob, StopsWhenCancelled) {
  BenchmarkJob job(std::vector(10'000, BenchCase{{"cpu"}, 64}), false);
  job.cancel();
  while (!job.finished()) std::this_thread::sleep_for(std::chrono::milliseconds(10));
  EXPECT_TRUE(job.results().cancelled);
  EXPECT_LT(job.results().results.size(), 10'000);
}

TEST(BenchmarkJob, MeasuresEveryVersionAndTheRoofs) {
  const BenchmarkJob job(all_versions({}, 256, false), true);
  while (!job.finished()) std::this_thread::sleep_for(std::chrono::milliseconds(10));
  const BenchmarkJob::Results measured = job.results();
  EXPECT_EQ(measured.failure, "");
  ASSERT_EQ(measured.results.size(), gpu::device().available() ? 8 : 2);
  for (const BenchResult& result : measured.results) {
    EXPECT_GT(result.seconds_per_step, 0);
    EXPECT_GT(measured.ceilings.at(result.kernel().backend).flops, 0);
  }
  EXPECT_LT(measured.results.back().bytes_per_update, 16) << "the last version takes many steps a pass";
}

}  // namespace
}  // namespace rotor::cardiac
