#include "sim/cardiac/files/scenario_file.hpp"
#include "sim/cardiac/simulation/simulation.hpp"
#include "sim/improve/evaluation/gpu_evaluator.hpp"
#include "sim/improve/evaluation/program.hpp"
#include "sim/improve/evaluation/serve.hpp"
#include "sim/improve/evolved_kernel.hpp"
#include "sim/improve/genetics/breeder.hpp"
#include "sim/improve/saved_kernel.hpp"
#include "sim/improve/search.hpp"
#include "support/host.hpp"
#include "tests/sim/improve/fixtures.hpp"

namespace rotor::improve {
namespace {
using cardiac::Precision;

class OnTheGpu : public testing::Test {
 protected:
  void SetUp() override {
    SKIP_WITHOUT_GPU();
    SKIP_WITHOUT_NVRTC();
    test::use_rotor_as_worker();
    setenv("XDG_DATA_HOME", home.path().c_str(), 1);
  }

  GpuEvaluator evaluator_for(Precision precision) {
    return {{precision, gpu::device().capability, 512, available_threads(), 1, home.path()}, control};
  }

  const test::ScratchFolder home;
  Control control;
};

TEST_F(OnTheGpu, AnySwitchesGiveV5sBits) {
  for (const Precision precision : {Precision::f32, Precision::f64}) {
    GpuEvaluator evaluator = evaluator_for(precision);
    Breeder breeder(Target::this_gpu(precision), 2, false);
    std::vector<Genome> genomes(1);
    while (genomes.size() < 16) genomes.push_back(breeder.draw());
    for (const Fitness& fitness :
         evaluator.evaluate(Subject(Target{precision}).sources(genomes), Effort::quick).results) {
      EXPECT_EQ(fitness.verdict.detail, "");
      EXPECT_GT(fitness.rate, 0);
    }
    EXPECT_EQ(evaluator.validate(Subject(Target{precision}).source(genomes[1])).detail, "");
  }
}

TEST_F(OnTheGpu, WrongAndStrayingMutantsAreCaughtAndRepeatsKnown) {
  const Patch by_ones{Patch::Kind::replace, rule_at(Grammar::of_subject(), RuleType::loop_step, "i += VECTOR"),
                      rule_at(Grammar::of_subject(), RuleType::loop_step, "++j")};
  const std::vector<std::pair<Genome, Outcome>> cases{
      {Genome{}, Outcome::right},
      {genome_with({}, {erasing(RuleType::statement, "load_vector")}), Outcome::right},
      {genome_with({}, {erasing(RuleType::statement, "recover")}), Outcome::wrong},
      {genome_with({}, {erasing(RuleType::statement, "f.r_next")}), Outcome::wrong},
      {genome_with({}, {erasing(RuleType::barrier, "__syncthreads")}), Outcome::wrong},
      {genome_with({}, {erasing(RuleType::loop_test, "step < steps")}), Outcome::wrong},
      {genome_with({}, {erasing(RuleType::condition, "y + j < f.n")}), Outcome::crashed},
      {genome_with({}, {erasing(RuleType::loop_test, "j < CELLS_DOWN")}), Outcome::crashed},
      {genome_with({{"CELLS_ACROSS", 4}, {"VECTOR_LOADS", 1}}, {by_ones}), Outcome::crashed}};
  std::vector<Genome> genomes;
  genomes.reserve(cases.size());
  for (const auto& [genome, outcome] : cases) genomes.push_back(genome);
  const std::vector<Fitness> results =
      evaluator_for(Precision::f32).evaluate(Subject().sources(genomes), Effort::quick).results;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    EXPECT_EQ(results[i].verdict.outcome, cases[i].second) << i << ": " << results[i].verdict.detail;
    if (cases[i].second == Outcome::crashed) {
      EXPECT_THAT(results[i].verdict.detail, testing::StartsWith("an access out of bounds"))
          << "the GPU must not fault";
    }
  }
  EXPECT_TRUE(results[1].repeat);
  EXPECT_EQ(results[1].rate, results[0].rate);
}

TEST_F(OnTheGpu, ValidationCatchesWhatTheSearchCannotSee) {
  GpuEvaluator evaluator = evaluator_for(Precision::f32);
  // 38 and 512 rows are whole numbers of these tiles.
  const KernelSource lucky =
      Subject().source(genome_with({{"BLOCK_HEIGHT", 2}}, {erasing(RuleType::condition, "y + j < f.n")}));
  EXPECT_TRUE(evaluator.evaluate(std::array{lucky}, Effort::quick).results[0].verdict.right());
  EXPECT_THAT(evaluator.validate(lucky).detail, testing::HasSubstr("out of bounds at n = 3"));
}

TEST_F(OnTheGpu, AnOutOfBoundsMutantAndAnEndlessOneAreSurvived) {
  Runner runner(worker_command(Role::run), home.path(), control);
  const auto outcome_with = [&](const std::string& statement, double deadline = 30) {
    const int first_store = Grammar::of_subject().rules()[erasing(RuleType::statement, "f.e_next").target].line;
    const std::string body = edited(Grammar::of_subject().source(), std::array{Edit{first_store, false, statement}});
    const Binary binary{
        compile_program(program_text(source_of(starting_switches(), body, Precision::f32)), gpu::device().capability),
        geometry_of(starting_switches(), Precision::f32)};
    return runner.check({binary, Precision::f32, {{64, 2}}, 1}, deadline).outcome;
  };
  EXPECT_EQ(outcome_with(""), Outcome::right);
  EXPECT_EQ(outcome_with("f.e_next[1LL << 40] = 0;"), Outcome::crashed);
  EXPECT_EQ(outcome_with(""), Outcome::right);
  EXPECT_EQ(outcome_with("while (*(volatile Real*)f.e >= 0) {}", 1), Outcome::timed_out);
  EXPECT_EQ(outcome_with(""), Outcome::right);
}

TEST_F(OnTheGpu, AWinnerJoinsTheHeartsMenuAndGivesItsBits) {
  register_evolved_kernel();
  cardiac::Scenario scenario = cardiac::load_scenario("anchored");
  scenario.n = 203;
  EXPECT_THAT(test::refusal([&] { cardiac::Simulation(scenario, {"evolved"}); }),
              testing::HasSubstr("none has been evolved"));

  const Record record = search_on_gpu(
      {.n = 1024, .method = Method::random, .seconds = 0, .population = 8, .compilers = available_threads()}, control,
      [](const Record&, Phase) {});
  ASSERT_TRUE(record.winner);
  save_winner(record);
  const auto field_from = [&](const char* kernel) {
    cardiac::Simulation simulation(scenario, {kernel});
    simulation.advance(101);
    simulation.remove_scars();
    simulation.advance(50);
    EXPECT_GT(simulation.layout().resources->registers, 0);
    return simulation.tissue().copy_to(cardiac::host_backend()).packed();
  };
  EXPECT_TRUE(field_from("evolved") == field_from("v5"));
  EXPECT_NE(cardiac::find_kernel("evolved").unavailable_reason(Precision::f64), "");
}

}  // namespace
}  // namespace rotor::improve
