#include <fmt/format.h>

#include "sim/membrane/population/batch.hpp"
#include "sim/membrane/population/ensemble.hpp"
#include "support/embedded.hpp"
#include "tests/sim/membrane/systems.hpp"

namespace rotor::membrane {
namespace {

using population::Ensemble;
using population::EnsembleOptions;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr std::string_view one_environment = "@mu = [[[]'1]'101,101]'g;";
constexpr std::string_view two_environments = "@mu = [[[]'1]'101,101 [[]'1]'102,102]'g;";

SharedProblem ecosystem(std::string_view structure, std::string_view rest) {
  return program("probabilistic", fmt::format("{} {}", structure, rest));
}

SharedProblem ecology_example(const std::string& name, const ModelSettings& settings = {}) {
  return plingua_problem(name, embedded("assets/membrane/populations/" + name), {}, settings);
}

Ensemble runs_of(const SharedProblem& problem, std::string_view list, const EnsembleOptions& options,
                 std::uint32_t environment = none) {
  const population::System& system = *problem->population_system;
  return run_ensemble(system, populations(system, list, environment), options);
}

std::vector<double> means_of(const Ensemble& ensemble) {
  std::vector<double> means(ensemble.names.size());
  for (std::size_t series = 0; series < means.size(); ++series)
    means[series] = ensemble.moments.mean(ensemble.index(ensemble.sampled_steps.size() - 1, series));
  return means;
}

// The mean within four standard errors, of these runs and of those behind the reference together.
void expect_moments(const Ensemble& ensemble, std::size_t at, double mean, double sd, double reference_runs = 1e18) {
  const double error = sd * std::sqrt(1 / static_cast<double>(ensemble.moments.runs()) + 1 / reference_runs);
  EXPECT_NEAR(ensemble.moments.mean(at), mean, 4 * error) << at;
  EXPECT_NEAR(ensemble.moments.sd(at), sd, 4 * error) << at;
}

TEST(Dcba, SharesOutObjectsInRounds) {
  const SharedProblem problem = input_file("competition.pli");
  const Ensemble two = runs_of(problem, "R S y", {.runs = 2000});
  expect_moments(two, 0, 5, 0);
  expect_moments(two, 1, 1, 0);
  expect_moments(two, 2, 300, std::sqrt(210));
  const Ensemble one = runs_of(problem, "R S", {.runs = 2000, .rounds = 1, .kept_runs = 100});
  expect_moments(one, 0, 4, 1);
  EXPECT_THAT(one.kept_runs, testing::Each(testing::AnyOf(ElementsAre(5, 1), ElementsAre(3, 2))));
}

TEST(Dcba, SplitsABlockMultinomiallyAtAnySize) {
  for (const double n : {3.0, 40.0, 1e9, 1e15}) {
    const SharedProblem problem =
        ecosystem(one_environment,
                  fmt::format("@ms(1) = x*{:.0f}; [x --> a]'1 :: 0.1; [x --> b]'1 :: 0.7; [x --> c]'1 :: 0.2;", n));
    const Ensemble ensemble = runs_of(problem, "a b c", {.runs = 5000});
    for (std::size_t at = 0; const double p : {0.1, 0.7, 0.2})
      expect_moments(ensemble, at++, n * p, std::sqrt(n * p * (1 - p)));
  }
}

TEST(Dcba, BinomialSamplesHaveTheExactDistribution) {
  constexpr int samples = 200'000;
  for (const auto& [n, p] : {std::pair(12, 0.3), {30, 0.34}, {200, 0.9}, {5000, 0.0015}}) {
    SplitMix random(1, n);
    std::vector<double> times(n + 1);
    for (int i = 0; i < samples; ++i) ++times.at(population::binomial(random, n, p));
    double chi_square = 0, bins = 0;
    for (int k = 0; k <= n; ++k) {
      const double expected = samples * std::exp(std::lgamma(n + 1) - std::lgamma(k + 1) - std::lgamma(n - k + 1) +
                                                 k * std::log(p) + (n - k) * std::log1p(-p));
      if (expected < 10) continue;
      chi_square += std::pow(times[k] - expected, 2) / expected;
      ++bins;
    }
    EXPECT_LT(chi_square, bins + 4 * std::sqrt(2 * bins)) << n;
  }
}

TEST(Dcba, ABranchingProcessHasItsExactMomentsInEveryStep) {
  const Ensemble ensemble =
      runs_of(ecosystem(one_environment, "@ms(1) = x*50; [x --> x*2]'1 :: 0.6; [x --> #]'1 :: 0.4;"), "x",
              {.runs = 4000, .steps = 8, .every = 1});
  for (int step = 0; step <= 8; ++step) {
    const double growth = std::pow(1.2, step);
    expect_moments(ensemble, step, 50 * growth, std::sqrt(50 * 0.96 * growth / 1.2 * (growth - 1) / 0.2));
  }
}

TEST(Dcba, MigrationIsAMarkovChainThatLosesNothing) {
  const SharedProblem problem = ecosystem(two_environments, R"(@ms(101) = x*1000;
      [[x]'101 []'102]'g --> [[]'101 [x]'102]'g :: 0.3;  [[x]'101]'g --> [[x]'101]'g :: 0.7;
      [[x]'102 --> [x]'101]'g :: 0.1;  [x --> x]'102 :: 0.9;)");
  const EnsembleOptions options{.runs = 3000, .steps = 5};
  const double p = 0.75 * (1 - std::pow(0.6, 5));
  expect_moments(runs_of(problem, "x", options, 1), 0, 1000 * p, std::sqrt(1000 * p * (1 - p)));
  expect_moments(runs_of(problem, "x", options), 0, 1000, 0);
}

TEST(Dcba, EveryEnvironmentFeedsItsOwnSkeletonByItsOwnRules) {
  const SharedProblem problem = ecosystem(two_environments, R"(@ms({100+k}) = x*(10*k) : 1 <= k <= 2; @ms(1,102) = z;
      x []'1 --> +[y]'1 :: 1;  +[y]'1,101 --> [a]'1,101 :: 1;  +[y]'1,102 --> b*2 []'1,102 :: 1;)");
  EXPECT_THAT(means_of(runs_of(problem, "a b z", {.steps = 9}, 0)), ElementsAre(10, 0, 0));
  EXPECT_THAT(means_of(runs_of(problem, "a b z", {.steps = 9}, 1)), ElementsAre(0, 40, 1));
  EXPECT_EQ(runs_of(problem, "a", {.steps = 1000}).steps, 2);
}

TEST(Dcba, InconsistentBlocksTakeTurnsAndAreReported) {
  const Ensemble ensemble =
      runs_of(ecosystem(one_environment, "@ms(1) = a, b; [a]'1 --> +[c]'1 :: 1; [b]'1 --> -[d]'1 :: 1;"), "c d",
              {.runs = 1000, .kept_runs = 50});
  expect_moments(ensemble, 0, 0.5, 0.5);
  EXPECT_THAT(ensemble.kept_runs, testing::Each(testing::AnyOf(ElementsAre(1, 0), ElementsAre(0, 1))));
  EXPECT_THAT(ensemble.warning, HasSubstr("in step 1, rules of membrane 1 in environment 101"));
}

// The first two rows are ABCD-GPU's, and the third is from a separate program that follows the published phases.
TEST(Dcba, TheMeadowAgreesWithOtherSimulators) {
  struct Reference {
    SharedProblem problem;
    int rounds;
    std::array<double, 4> means, sds;
  };
  const Reference references[] = {
      {input_file("meadow.pli"), 2, {3336, 1408, 836, 575}, {485, 315, 188, 131}},
      {input_file("meadow.pli"), 1, {3683, 1612, 1012, 799}, {889, 428, 272, 210}},
      {ecology_example("meadow.pli", {{{"migration", 0.1}}}), 2, {3273, 1477, 896, 680}, {420, 289, 191, 138}}};
  EXPECT_EQ(references[0].problem->population_system->written_rules, 611);
  for (const auto& [problem, rounds, means, sds] : references) {
    const Ensemble ensemble =
        runs_of(problem, "X{1,1} X{2,1} X{3,1} X{4,1}", {.runs = 500, .steps = 60, .rounds = rounds});
    for (std::size_t at = 0; at < 4; ++at) expect_moments(ensemble, at, means[at], sds[at], 1000);
  }
  EXPECT_EQ(guess_cycle(*references[0].problem->population_system), 6);
  EXPECT_EQ(initial_populations(*references[0].problem->population_system, 6), "X{1} X{2} X{3} X{4}");
}

TEST(Dcba, WolvesBringTheWillowsBackUnlessTheyAreHunted) {
  const auto after_60_years = [](const ModelSettings& settings) {
    return means_of(runs_of(ecology_example("wolves.pli", settings), "wolf elk willow", {.runs = 40, .steps = 240}));
  };
  const std::vector<double> with = after_60_years({}), hunted = after_60_years({{{"hunting", 0.4}}});
  EXPECT_GT(with[0], 10 * hunted[0]);
  EXPECT_LT(with[1], 0.7 * hunted[1]);
  EXPECT_GT(with[2], 3 * hunted[2]);
}

TEST(Dcba, ASeedGivesTheSameFiguresOnAnyThreadsAndInTheGpusLayout) {
  const SharedProblem problem = ecology_example("wolves.pli");
  EnsembleOptions options{.runs = 70, .steps = 130, .every = 4, .seed = 9, .threads = 1, .kept_runs = 70};
  const Ensemble alone = runs_of(problem, "wolf elk", options);
  options.threads = 3;
  EXPECT_TRUE(runs_of(problem, "wolf elk", options).moments == alone.moments);
  options.seed = 10;
  EXPECT_FALSE(runs_of(problem, "wolf elk", options).moments == alone.moments);

  const population::System& system = *problem->population_system;
  const population::Series series = populations(system, "wolf elk");
  const population::Job job{tables_of(system), {9, 2, 130, 4, 2}, series.of_slot.data()};
  std::vector<std::uint64_t> memory(64 * job.tables.words());
  std::vector<population::RunState> states(40);
  std::vector<std::vector<double>> records(40, std::vector<double>(job.schedule.record_size()));
  for (const auto& [first, last] : {std::pair(0, 1), {2, 130}}) {
    for (int run = 0; run < 40; ++run) {
      advance_run(job, run, first, last, population::memory_of_lane(memory.data(), job.tables.words(), run),
                  states[run], records[run].data());
    }
  }
  EXPECT_TRUE(std::ranges::equal(records, std::span(alone.kept_runs).first(40)));
}

TEST(Dcba, TheGpuGivesTheSameFigures) {
  SKIP_WITHOUT_GPU();
  for (const SharedProblem& problem :
       {ecology_example("wolves.pli"), ecology_example("meadow.pli", {{{"migration", 0.1}}}),
        input_file("competition.pli"),
        ecosystem(one_environment, "@ms(1) = x*(10^15); [x --> x]'1 :: 0.4; [x --> #]'1 :: 0.6;")}) {
    const population::System& system = *problem->population_system;
    EnsembleOptions options{.runs = 333, .steps = 90, .every = 30, .memory = 20'000'000};
    const Ensemble cpu = run_ensemble(system, each_object(system), options);
    options.processor = Processor::Gpu;
    const Ensemble gpu = run_ensemble(system, each_object(system), options);
    EXPECT_TRUE(gpu.moments == cpu.moments) << problem->title;
    EXPECT_EQ(std::pair(gpu.steps, gpu.halted), std::pair(cpu.steps, cpu.halted));
  }
}

TEST(Probabilistic, ReadsTheFormsOfPublishedFiles) {
  const SharedProblem version5 = plingua_problem("v5.pli", R"(@model<probabilistic> @include "pdp_model.pli"
      @modules="1,2";
      def main() {
        @mu = []'g; @mu(g) += [[]'0]'{k},{k} : 101<=k<=103; @mu(0) += []'{m} : 1<=m<=2;
        @ms(2) = a*q{1}, b*ceil(2.5), h;
        [a, g*0 --> c]'2 :: 1 @module="1";  [b --> d]'2 :: 0;  [h --> h*100000]'2 :: 1;
      }
      q{i} = 7 + random(1) : 1<=i<=2;)");
  EXPECT_THAT(means_of(runs_of(version5, "c b d h", {.steps = 2})), ElementsAre(21, 9, 0, 3e10));
  EXPECT_THAT(
      means_of(runs_of(ecosystem(one_environment, "@ms(1) = b*(100*0.29), c*(10*(1-0.9)), d*2.7;"), "b c d", {})),
      ElementsAre(29, 1, 2));
  expect_moments(
      runs_of(ecosystem("@mu = []'1;", "@ms(1) = x*100; [x --> y]'1 :: 0.2; [x --> y]'1 :: 0.3; [x --> #]'1 :: 0.5;"),
              "y", {.runs = 2000}),
      0, 50, 5);
  EXPECT_THAT(ecosystem(two_environments, "[x --> y]'1 :: 0.97;")->model.warnings,
              ElementsAre(HasSubstr("add up to 0.97")));
}

TEST(Probabilistic, RefusesWhatItCannotRun) {
  const std::pair<const char*, const char*> texts[] = {
      {"[a --> b]'1;", "'::' and a probability"},
      {"[a --> b]'1 :: 1.5;", "from 0 to 1, not 1.5"},
      {"[a --> b]'1 :: p;", "--set p=VALUE"},
      {"[a]'1 --> +[b]'1 :: 0.5; [a]'1 --> -[b]'1 :: 0.5;", "another charge"},
      {"[[a]'101 --> [a]'103]'g :: 1;", "no environment is labelled 103"},
      {"[a{i} --> b]'1 :: 1 : 1 <= i <= 10^9;", "past the limit"}};
  for (const auto& text : texts)
    EXPECT_THAT(test::refusal([&] { ecosystem(two_environments, text.first); }), HasSubstr(text.second));
  const SharedProblem doubling = ecosystem(one_environment, "@ms(1) = a; [a --> a*2]'1 :: 1;");
  EXPECT_THROW(runs_of(doubling, "a", {.steps = 70}), LimitReached);
  EXPECT_THAT(test::refusal([&] { runs_of(doubling, "a", {.steps = 1'000'000'000, .every = 1}); }), HasSubstr("limit"));
  EXPECT_THAT(test::refusal([&] { runs_of(doubling, "b", {}); }), HasSubstr("no object called b"));
}

TEST(Variables, ACommentStatesTheRangeOfASlider) {
  const SharedProblem problem = ecology_example("wolves.pli", {{{"hunting", 0.2}}});
  const Variable& hunting = *find_variable(problem->variables, "hunting");
  EXPECT_EQ(hunting.value, 0.2);
  EXPECT_EQ(stated_range(hunting)->label, "Wolves shot a year");
  EXPECT_EQ(stated_range(hunting)->high, 0.5);
  for (const char* comment : {"", "Born, or not", "5 to 1", "1 or 2"}) EXPECT_FALSE(stated_range({.comment = comment}));
}

}  // namespace
}  // namespace rotor::membrane
