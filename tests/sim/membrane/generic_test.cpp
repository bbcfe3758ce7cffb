#include <set>

#include "sim/membrane/notation.hpp"
#include "tests/sim/membrane/systems.hpp"

namespace rotor::membrane {
namespace {

using testing::HasSubstr;

std::string active(std::string_view main, const EngineOptions& options = {}) {
  return outcome(program("membrane_division", main), options);
}

std::set<std::string> seeded_outcomes(const SharedProblem& problem, EngineOptions options = {}) {
  std::set<std::string> outcomes;
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    options.seed = seed;
    outcomes.insert(outcome(problem, options));
    EXPECT_TRUE(outcomes.contains(outcome(problem, options)));
  }
  return outcomes;
}

// Runs into a limit, and checks that the failed step left no trace.
std::string limit_of(const SharedProblem& problem, const EngineOptions& options) {
  const auto engine = make_engine(problem, options);
  for (std::string before = outcome(problem->model, *engine);; before = outcome(problem->model, *engine)) {
    try {
      if (!engine->step()) return "halted";
    } catch (const LimitReached& limit) {
      EXPECT_EQ(outcome(problem->model, *engine), before);
      EXPECT_FALSE(engine->halted());
      EXPECT_THROW(engine->step(), LimitReached);
      return std::to_string(engine->steps()) + ": " + limit.what();
    }
  }
}

const char* const endless_division = "@mu = [[a]'2]'1; [a]'2 --> [a] [a];";
const char* const endless_doubling = "@mu = [[a]'2]'1; [a --> a*2]'2;";

TEST(Generic, SourceOrderHoldsAcrossMembranes) {
  EXPECT_EQ(active("@mu = [a*2 []'2]'1; a []'2 --> +[b]; [a --> c]'1;"), "1 steps env() +[b]2 [c]1");
  EXPECT_EQ(active("@mu = [a*2 []'2]'1; [a --> c]'1; a []'2 --> +[b];"), "1 steps env() []2 [c*2]1");
}

TEST(Generic, ScarceObjectsGoToTheFirstChildren) {
  EXPECT_EQ(active("@mu = [a*2 [x]'2 [y]'2 [z]'2]'1; a []'2 --> [b];"), "1 steps env() []1 [b,x]2 [b,y]2 [z]2");
}

TEST(Generic, GuardsReadTheChargeAtTheStartOfTheStep) {
  EXPECT_EQ(active("@mu = [[a, x]'2]'1; [a]'2 --> +[] a; +[x --> late]'2; [x --> y]'2;"), "1 steps env() +[y]2 [a]1");
}

TEST(Generic, NestedDissolutionsReachTheNearestSurvivor) {
  const SharedProblem problem = program("membrane_division", R"(
      @mu = [[a [a, x [d]'4]'3]'2]'1;
      [a]'2 --> b; [a]'3 --> c; [x --> y]'3; [d]'4 --> [e] [f];)");
  const auto engine = run_to_end(problem);
  EXPECT_EQ(outcome(problem->model, *engine), "1 steps env() [b,c,y]1 [e]4 [f]4");
  EXPECT_EQ(engine->membrane(1).parent, 0);
  EXPECT_EQ(engine->membrane(2).parent, 0);
}

TEST(Generic, AMembraneDividesOnceItsChildrenAreGone) {
  EXPECT_EQ(active("@mu = [[a [x]'3]'2]'1; [a]'2 --> [b] [c]; [x]'3 --> y;"), "2 steps env() []1 [b,y]2 [c,y]2");
}

TEST(Generic, ARuleReachesSeveralChildren) {
  EXPECT_EQ(outcome(program("transition", "@mu = [a*9 [x]'2 [x*2]'2 []'3]'1; [a [x]'2 []'3 --> [y]'2 [z]'3]'1;")),
            "1 steps env() [a*6]1 [y*2]2 [y]2 [z*3]3");
}

TEST(Generic, ADividingCellIsNoPartner) {
  EXPECT_EQ(outcome(program("tissue_psystems", "@mu = [[x]'1 [a]'2]'0; [a]'2 --> [b]'2 [c]'2; [x]'1 <--> [#]'2;")),
            "2 steps env() []1 [b,x]2 [c]2");
}

TEST(Generic, AnObjectOnBothSidesAllowsOneApplicationAStep) {
  EXPECT_EQ(outcome(program("tissue_psystems", "@mu = [c, y [c, x*3]'1]'0; [c, x]'1 <--> [c, y]'0;")),
            "3 steps env(x*3) [c,y*3]1");
}

TEST(Generic, ASeedReachesEveryMaximalChoiceAndNoOther) {
  EXPECT_THAT(seeded_outcomes(program("transition", "@mu = [a*3]'1; [a --> b]'1; [a*2 --> c]'1;")),
              testing::ElementsAre("1 steps env() [b*3]1", "1 steps env() [b,c]1"));
  EXPECT_EQ(seeded_outcomes(program("membrane_division", "@mu = [a*3]'1; [a --> b]'1; [a --> c]'1;")).size(), 4);
  EXPECT_THAT(seeded_outcomes(program("tissue_psystems", "@mu = [[x]'1 [p]'2 [q]'2]'0; [x]'1 <--> [#]'2;")),
              testing::ElementsAre("1 steps env() []1 [p,x]2 [q]2", "1 steps env() []1 [p]2 [q,x]2"));
}

TEST(Generic, ASeedRespectsPriorities) {
  EXPECT_THAT(seeded_outcomes(program("transition", "@mu = [a*5]'1; [a --> d]'1; (2) [a --> c]'1; (1) [a*2 --> b]'1;")),
              testing::ElementsAre("1 steps env() [b*2,c]1"));
}

TEST(Generic, NoCountWrapsAround) {
  EXPECT_THAT(limit_of(program("membrane_division", endless_doubling), {}), HasSubstr("62: an object would have more"));
  EXPECT_THAT(limit_of(program("transition", "@mu = [a*(10^15)]'1; [a]'1 --> b*5000 [a]'1;"), {}), HasSubstr("1: an"));
}

TEST(Generic, StopsAtItsLastWholeStepWhenMemoryRunsOut) {
  const SharedProblem problem = program("membrane_division", endless_division);
  EXPECT_THAT(limit_of(problem, {.memory = 200'000}), HasSubstr("outgrow the memory"));
}

TEST(Generic, TellsWhatTheLastStepDid) {
  const SharedProblem problem = program("membrane_division", "@mu = [[a, x*3]'2]'1; [x --> y]'2; [a]'2 --> +[b] -[c];");
  const auto last = run_to_end(problem)->last_step(2);
  EXPECT_EQ(to_text(problem->model, last->before.objects), "a, x*3");
  EXPECT_THAT(last->firings, testing::ElementsAre(Firing{0, 3}, Firing{1, 1}));
}

TEST(Generic, KnowsWhetherRulesCompeted) {
  const auto competed = [](const char* model, const char* main) {
    return run_to_end(program(model, main))->rules_competed();
  };
  EXPECT_TRUE(competed("transition", "@mu = [a*3]'1; [a*2 --> b]'1; [a --> c]'1;"));
  EXPECT_TRUE(competed("membrane_division", "@mu = [[a, b]'2]'1; [a]'2 --> [] a; [b]'2 --> [] b;"));
  EXPECT_FALSE(competed("transition", "@mu = [a*3]'1; (1) [a*2 --> b]'1; (2) [a --> c]'1;"));
  EXPECT_FALSE(competed("transition", "@mu = [a, b]'1; [a, x --> c]'1; [a, b --> d]'1;"));
}

TEST(Notation, SetsRulesAsThePapersDo) {
  const auto set = [](const char* model, const std::string& rule) {
    const SharedProblem problem = program(model, "@mu = [[]'1]'0;" + rule);
    std::string text;
    for (const Term& term : typeset(problem->model, problem->model.rules.at(0))) {
      text += term.base + (term.subscript.empty() ? "" : "_" + term.subscript) +
              (term.superscript.empty() ? "" : "^" + term.superscript) + " ";
    }
    return text;
  };
  EXPECT_EQ(set("membrane_division", "+[x{1,2} --> r{10}, r{9}*2]'1;"), "[ x_1,2 → r_9^2 r_10 ]_1^+ ");
  EXPECT_EQ(set("membrane_division", "a []'1 --> -[b];"), "a [ ]_1^0 → [ b ]_1^− ");
  EXPECT_EQ(set("membrane_division", "[a]'1 --> #;"), "[ a ]_1^0 → λ ");
  EXPECT_EQ(set("transition", "(2) [a []'1 --> @d [b]'1]'0;"), "(2) [ a [ ]_1 → [ b ]_1 δ ]_0 ");
  EXPECT_EQ(set("tissue_psystems", "[#]'0 <--> [a]'1;"), "(1, a / λ , 0) ");
}

TEST(GenericGpu, MakesTheCpusChoicesInRandomSystems) {
  SKIP_WITHOUT_GPU();
  Random random(11);
  for (int trial = 0; trial < 60; ++trial) {
    ASSERT_NO_FATAL_FAILURE(expect_same_run(random_active_system(random, trial % 10 == 0 ? 40 : trial % 6), generic_cpu,
                                            {.processor = Processor::Gpu, .memory = 4'000'000}, 5));
  }
}

TEST(GenericGpu, ASeedIsRepeatableAndChangesTheChoice) {
  SKIP_WITHOUT_GPU();
  EXPECT_THAT(seeded_outcomes(program("membrane_division", "@mu = [[a]'2]'1; [a --> b]'2; [a --> c]'2;"), generic_gpu),
              testing::ElementsAre("1 steps env() []1 [b]2", "1 steps env() []1 [c]2"));
}

TEST(GenericGpu, StopsAtItsLimits) {
  SKIP_WITHOUT_GPU();
  EXPECT_THAT(limit_of(program("membrane_division", endless_doubling), generic_gpu), HasSubstr("31: an object"));
  EXPECT_THAT(limit_of(program("membrane_division", endless_division), {.processor = Processor::Gpu, .memory = 30'000}),
              HasSubstr("6: the next step would outgrow"));
}

}  // namespace
}  // namespace rotor::membrane
