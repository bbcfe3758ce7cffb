#include "sim/improve/finals.hpp"
#include "sim/improve/live_search.hpp"
#include "sim/improve/saved_kernel.hpp"
#include "tests/sim/improve/fixtures.hpp"

namespace rotor::improve {
namespace {

Record search(FakeEvaluator& evaluator, Method method, std::uint64_t seed, std::size_t generations) {
  Control control;
  return run_search({{.method = method, .seed = seed}, "Pretend"}, {}, evaluator, control,
                    [&](const Record& so_far, Phase) {
                      if (so_far.generations.size() == generations) control.finish_early();
                    });
}

TEST(Search, ClimbsAndAccountsForEveryChild) {
  FakeEvaluator evaluator;
  const Record record = search(evaluator, Method::genetic, 1, 25);
  ASSERT_TRUE(record.winner);
  EXPECT_GE(record.winner->variant.rate, 4 * record.v4);
  EXPECT_TRUE(std::ranges::is_sorted(record.generations, {}, [](const Generation& each) { return each.best.rate; }));
  const Tally& tally = record.generations.back().tally;
  EXPECT_EQ(tally.total(), 25 * record.plan.population);
  EXPECT_GT(tally.wrong, 0);
  std::size_t dots = 0;
  for (const Generation& generation : std::span(record.generations).subspan(1)) dots += generation.rates.size();
  EXPECT_EQ(dots, tally.right);
}

TEST(Search, RepeatsWithItsSeedWhenTimingsDo) {
  const auto genomes_tried = [](std::uint64_t seed) {
    FakeEvaluator evaluator;
    search(evaluator, Method::genetic, seed, 4);
    return evaluator.seen;
  };
  EXPECT_EQ(genomes_tried(2), genomes_tried(2));
  EXPECT_NE(genomes_tried(2), genomes_tried(3));
}

TEST(Search, OverSwitchesAloneEditsNoLine) {
  FakeEvaluator evaluator;
  search(evaluator, Method::switches, 1, 5);
  EXPECT_TRUE(std::ranges::all_of(
      evaluator.seen, [](const std::string& text) { return text.ends_with(Grammar::of_subject().source()); }));
}

class Finals : public testing::Test {
 protected:
  FakeEvaluator evaluator;
  const Switches useful{{"CELLS_DOWN", 4}, {"STEPS", 4}};
  const Genome bloated = genome_with({{"CELLS_DOWN", 4}, {"STEPS", 4}, {"LOAD_CACHE", 2}},
                                     {erasing(RuleType::pragma, "unroll"), evaluator.helpful, evaluator.helpful});
  std::vector<std::string> rejections;
};

TEST_F(Finals, KeepOnlyTheChangesThatHelp) {
  EXPECT_EQ(minimise(bloated, {}, evaluator), genome_with(useful, {evaluator.helpful}));
  const auto winner = choose_winner({Genome{}, bloated}, {}, evaluator, rejections);
  ASSERT_TRUE(winner);
  EXPECT_EQ(winner->changes_dropped, 3);
  EXPECT_DOUBLE_EQ(winner->variant.rate / winner->rate_without_edits, 1.1);
}

TEST_F(Finals, RejectAWinnerThatFailsValidation) {
  evaluator.helpful_edit_is_valid = false;
  const auto winner = choose_winner({bloated}, {}, evaluator, rejections);
  EXPECT_THAT(rejections, testing::ElementsAre("wrong at n = 3"));
  ASSERT_TRUE(winner);
  EXPECT_EQ(winner->variant.switches, genome_with(useful).switches);
  EXPECT_TRUE(winner->variant.edits.empty());
}

Record fake_engine(const Plan& plan, Control& control, const Observer& observe) {
  FakeEvaluator evaluator;
  return run_search({plan, "Pretend"}, {}, evaluator, control, observe);
}

void await(const LiveSearch& search, Phase phase) {
  while (search.snapshot().phase < phase) std::this_thread::yield();
}

TEST(LiveSearch, PausesResumesAndSavesItsWinner) {
  const test::ScratchFolder home;
  setenv("XDG_DATA_HOME", home.path().c_str(), 1);
  LiveSearch search({}, fake_engine);
  await(search, Phase::breeding);
  search.control().set_paused(true);
  const double seconds = search.control().seconds_unpaused();
  const std::size_t generations = search.snapshot().record->generations.size();
  std::this_thread::sleep_for(std::chrono::milliseconds(50));
  EXPECT_EQ(search.control().seconds_unpaused(), seconds);
  EXPECT_LE(search.snapshot().record->generations.size(), generations + 1);

  search.control().finish_early();
  search.control().set_paused(false);
  await(search, Phase::over);
  EXPECT_EQ(search.snapshot().failure, "");
  EXPECT_EQ(read_kernel(search.snapshot().saved_as).switches, search.snapshot().record->winner->variant.switches);
}

TEST(LiveSearch, CancelledWhilePausedSavesNothing) {
  const test::ScratchFolder home;
  setenv("XDG_DATA_HOME", home.path().c_str(), 1);
  {
    LiveSearch search({}, fake_engine);
    search.control().set_paused(true);
  }
  EXPECT_EQ(home.count_entries(), 0);
}

TEST(LiveSearch, ReportsAFailure) {
  const LiveSearch search(
      {}, [](const Plan&, Control&, const Observer&) -> Record { throw std::runtime_error("no luck"); });
  await(search, Phase::over);
  EXPECT_EQ(search.snapshot().failure, "no luck");
}

}  // namespace
}  // namespace rotor::improve
