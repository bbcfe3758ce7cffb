#include "sim/membrane/session/session.hpp"

#include <latch>

#include "sim/membrane/limits.hpp"
#include "tests/sim/membrane/systems.hpp"

namespace rotor::membrane {
namespace {

using testing::HasSubstr;
using Kind = Session::Event::Kind;

class SessionTest : public testing::Test {
 protected:
  std::shared_ptr<const Snapshot> settle() {
    while (!session.idle()) std::this_thread::yield();
    return session.snapshot();
  }

  void load(const SharedProblem& problem, const EnginePreference& preference = {}) {
    session.load([problem](const std::stop_token&) { return problem; }, preference);
    settle();
    session.take_events();
  }

  static SharedProblem example() { return sat_problem(read_typed_formula(Source("", "(a|b)&!a"))); }

  static std::string text_of(const ShownObjects& shown) {
    std::string text;
    for (const auto& [term, changed, taken_by] : shown.objects)
      text += term.base + term.subscript + (changed ? "! " : " ");
    return text;
  }

  Session session;
};

TEST_F(SessionTest, StepsBothWaysAndRunsToTheAnswer) {
  load(example());
  for (int press = 0; press < 3; ++press) session.go_by(1);
  EXPECT_EQ(settle()->step, 3);
  session.run_to_end();
  EXPECT_EQ(settle()->answer->detail, "b true; a false");
  session.go_by(1);
  EXPECT_EQ(settle()->step, 17);
  session.go_by(-1);
  const auto snapshot = settle();
  EXPECT_EQ(snapshot->step, 16);
  EXPECT_FALSE(snapshot->answer);
  EXPECT_EQ(snapshot->last_step, 17);
  EXPECT_EQ(text_of(snapshot->environment), "t! ");
  ASSERT_EQ(snapshot->history.size(), 18);
  EXPECT_EQ(snapshot->history[2].membranes, 3);
  EXPECT_EQ(snapshot->history[2].objects, 6);
}

TEST_F(SessionTest, ShowsWhatChangedInAMembrane) {
  load(example());
  session.set_view({.inspected = 2});
  session.go_to(3);
  const Inspection inspection = settle()->inspection;
  EXPECT_EQ(text_of(inspection.membrane.contents), "d2! r2,2! x1,1 ");
  EXPECT_EQ(text_of(inspection.gone), "r2,1 ");
  EXPECT_EQ(inspection.applied.firings.size(), 2);
  EXPECT_EQ(inspection.membrane.candidate.words, "a false");
  EXPECT_EQ(inspection.membrane.candidate.brief, "F?");
}

TEST_F(SessionTest, KeepsTheRunningSystemWhenALoadFails) {
  load(example());
  session.go_to(5);
  settle();
  const int number = session.load([](const std::stop_token&) { return program("transition", "oops"); }, {});
  EXPECT_EQ(settle()->step, 5);
  const auto events = session.take_events();
  ASSERT_EQ(events.size(), 1);
  EXPECT_TRUE(events[0].kind == Kind::LoadFailed && events[0].load == number);
  EXPECT_THAT(events[0].message, HasSubstr("test.pli:4:1"));
  session.go_by(1);
  EXPECT_EQ(settle()->step, 6);
}

TEST_F(SessionTest, ALoadCanBeCancelledWhileItBuilds) {
  load(example());
  std::latch started(1);
  bool interrupted = false;
  session.load(
      [&](const std::stop_token& stop) {
        started.count_down();
        try {
          return plingua_problem("m.pli", "@model<tissue_division> def main() { for (;;) {} }", stop);
        } catch (const Cancelled&) {
          interrupted = true;
          throw;
        }
      },
      {});
  started.wait();
  session.cancel_load();
  session.go_by(1);
  EXPECT_EQ(settle()->membranes, 3);
  EXPECT_TRUE(interrupted);
  EXPECT_EQ(session.take_events().at(0).kind, Kind::LoadCancelled);
}

TEST_F(SessionTest, SwitchesEngineAtTheSameStep) {
  load(example());
  session.go_to(9);
  const auto specific = settle();
  session.switch_engine({EngineKind::Generic});
  const auto generic = settle();
  EXPECT_EQ(specific->options.kind, EngineKind::Specific);
  EXPECT_EQ(generic->options.kind, EngineKind::Generic);
  EXPECT_EQ(generic->step, 9);
  EXPECT_EQ(text_of(generic->shown[3].contents), text_of(specific->shown[3].contents));
}

TEST_F(SessionTest, ALongRunCanBeCancelled) {
  load(program("transition", "@mu = [a]'1; [a --> a]'1;"));
  session.go_to(INT64_MAX - 1);
  while (session.snapshot()->step < 5000) std::this_thread::yield();
  EXPECT_EQ(session.status().activity, Session::Activity::Running);
  session.cancel();
  EXPECT_LT(settle()->history.size(), 4096);
  EXPECT_EQ(session.status().activity, Session::Activity::Idle);
}

TEST_F(SessionTest, ShowsTheProgressOfBatchesAndCanBeCancelled) {
  if (available_host_memory() > 500'000'000'000) GTEST_SKIP() << "this much memory needs no batches";
  load(factor_problem(limits::max_number), {.processor = Processor::Cpu});
  EXPECT_GT(session.snapshot()->batches, 1);
  session.run_to_end();
  while (session.status().activity != Session::Activity::RunningBatches) std::this_thread::yield();
  EXPECT_GT(session.status().fraction, 0);
  session.cancel();
  EXPECT_FALSE(settle()->answer);
}

TEST_F(SessionTest, SaysWhichLimitStoppedARun) {
  load(program("transition", "@mu = [a]'1; [a --> a*2]'1;"));
  session.run_to_end();
  EXPECT_THAT(settle()->stopped, HasSubstr("copies"));
  session.go_by(-1);
  EXPECT_EQ(settle()->step, 61);
  EXPECT_EQ(settle()->stopped, "");
}

TEST_F(SessionTest, ComparesEveryEngineThatCanRun) {
  load(example());
  session.compare();
  settle();
  for (const EngineResult& entry : session.comparison()->engines) {
    const bool can_run = entry.processor == Processor::Cpu || gpu::device().available();
    ASSERT_EQ(entry.result.has_value(), can_run);
    EXPECT_THAT(can_run ? entry.result->answer.headline : entry.failure, HasSubstr(can_run ? "Satisfiable" : "NVIDIA"));
  }
}

}  // namespace
}  // namespace rotor::membrane
