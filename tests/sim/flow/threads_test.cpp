#include "sim/flow/analysis.hpp"
#include "sim/flow/notation.hpp"
#include "sim/flow/program.hpp"
#include "sim/flow/trace_file.hpp"
#include "tests/sim/flow/fixtures.hpp"

namespace rotor::flow {
namespace {
using testing::ElementsAre;
using testing::HasSubstr;

void expect_dependencies_kept(const Trace& trace) {
  for (const Step& step : trace.steps) {
    for (const int earlier : step.after) EXPECT_LE(trace.steps[earlier].end, step.start) << step.name;
  }
}

TEST(Threads, FactorTheMatrixInTheOrderOfTheClauses) {
  for (const int count : {1, 3}) {
    const Trace trace = run(CholeskySettings{.tiles = 6, .size = 33, .threads = {count}});
    EXPECT_LT(trace.figures.at("residual"), 1e-14);
    EXPECT_EQ(trace.places.size(), count);
    expect_dependencies_kept(trace);
    EXPECT_EQ(parse_trace(trace_text(trace), "saved"), trace);
  }
}

TEST(Threads, HaveTheGraphThatCudastfRecorded) {
  const Trace trace = run(CholeskySettings{.tiles = 5, .size = 8, .threads = {2}});
  EXPECT_EQ(levels_of(trace), levels_of(recording("cholesky-5-on-4")));
}

TEST(Threads, NoTaskCrossesABarrier) {
  const Trace trace = run(CholeskySettings{.tiles = 4, .size = 33, .threads = {3, true}});
  EXPECT_EQ(std::ranges::count(trace.steps, true, &Step::is_wait), 3 * 4);
  double barrier = 0, latest = 0;
  for (const Step& step : trace.steps) {
    EXPECT_GE(step.start, step.is_wait() ? latest : barrier) << step.name;
    latest = std::max(latest, step.end);
    if (step.is_wait()) barrier = latest;
  }
  EXPECT_GT(trace.figures.at("seconds_with_tasks"), 0);
}

TEST(Threads, StripsGiveTheBitsOfOnePiece) {
  for (const bool barriers : {false, true}) {
    const Trace trace = run(HeartSettings{.n = 203, .split = {.strips = 5}, .scars = true, .threads = {3, barriers}});
    EXPECT_EQ(trace.figures.at("values_differing"), 0);
    expect_dependencies_kept(trace);
  }
}

TEST(Threads, AClauseThatIsTakenAwayTakesItsEdgesAndIsStruckOut) {
  const Trace trace = run(CholeskySettings{.tiles = 3, .size = 8, .threads = {2, false, "trsm.in"}});
  EXPECT_THAT(trace.steps[1].after, ElementsAre());
  std::vector<std::string> all, struck;
  for (const Notation::Clause& clause : ompss_notation(trace).clauses) {
    all.push_back(clause.name);
    if (clause.taken_away) struck.push_back(clause.name);
  }
  EXPECT_THAT(struck, ElementsAre("trsm.in"));
  EXPECT_THAT(all, testing::UnorderedElementsAreArray(CholeskySettings::clauses));
  EXPECT_NO_THROW(parse_trace(trace_text(trace), "saved"));
}

TEST(Threads, TheResidualShowsAMissingClauseUnlessBarriersStandInForIt) {
  const auto residual = [](bool barriers) {
    return run(CholeskySettings{.size = 16, .threads = {1, barriers, CholeskySettings::clauses.front()}})
        .figures.at("residual");
  };
  EXPECT_GT(residual(false), 1e-6);
  EXPECT_LT(residual(true), 1e-14);
}

TEST(Notation, PointsEachStepAtItsOwnCall) {
  for (const Trace& trace : {recording("cholesky-5-on-4"), run(CholeskySettings{.size = 8, .threads = {2, true}})}) {
    const Notation ompss = ompss_notation(trace), sequential = sequential_notation(trace);
    for (std::size_t i = 0; i < trace.steps.size(); ++i) {
      const std::string call = trace.steps[i].name.substr(0, trace.steps[i].name.find(' '));
      EXPECT_THAT(ompss.lines.at(ompss.of_step[i].last), HasSubstr(call));
      if (trace.steps[i].is_wait()) continue;
      EXPECT_THAT(sequential.lines.at(sequential.of_step[i].first), HasSubstr(call));
    }
    EXPECT_THAT(sequential.lines, testing::Each(testing::Not(HasSubstr("#"))));
  }
}

TEST(Notation, NamesTheDeviceThatEachTaskRanOn) {
  const Notation notation = ompss_notation(recording("lesson-gghg"));
  EXPECT_THAT(notation.lines.at(notation.of_step[1].first), HasSubstr("device(cuda)"));
  EXPECT_THAT(notation.lines.at(notation.of_step[2].first), HasSubstr("device(smp)"));
  EXPECT_THAT(notation.lines.at(notation.of_step[3].first), HasSubstr("taskwait noflush"));
  EXPECT_FALSE(has_ompss_notation({.source = "another program"}));
}

TEST(CriticalPath, FollowsDependenciesAndTheSlowestTaskBeforeABarrier) {
  const Trace trace{.steps = {{.place = 0, .end = 1},
                              {.place = 1, .end = 3},
                              {.start = 3, .end = 3},
                              {.place = 0, .after = {0}, .start = 3, .end = 4},
                              {.place = 1, .after = {3}, .start = 4, .end = 5}}};
  EXPECT_THAT(critical_path_of(trace), ElementsAre(4, 3, 1));
  EXPECT_DOUBLE_EQ(idle_share_of(trace, 0), 0.6);
}

}  // namespace
}  // namespace rotor::flow
