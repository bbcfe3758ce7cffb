#include "sim/membrane/generic/active_set.hpp"
#include "tests/sim/membrane/systems.hpp"

// Large systems, whose steps must cost what happens in them.
namespace rotor::membrane {
namespace {

// Runs a system alone and among many idle membranes, where its steps take only the active ones.
void expect_same_among_idle(const SharedProblem& problem) {
  constexpr std::size_t idle_count = 600;
  Model model = problem->model;
  const Label idle = model.labels.intern("idle");
  model.membranes.insert(model.membranes.end(), idle_count, {idle, Charge::Neutral, model.is_tissue() ? none : 0});
  const auto small = make_engine(problem, {}), large = make_engine(std::make_shared<Problem>("", model), {});
  while (small->steps() < 8 && small->step()) {
    ASSERT_TRUE(large->step());
    ASSERT_EQ(large->membranes(), small->membranes() + idle_count);
    ASSERT_EQ(large->objects(), small->objects());
    ASSERT_EQ(large->environment(), small->environment());
    for (std::size_t at = 0, index = 0; at < large->membranes(); ++at) {
      if (large->membrane(at).label == idle) continue;
      ASSERT_EQ(large->membrane(at), small->membrane(index));
      ASSERT_EQ(large->last_step(at)->before, small->last_step(index)->before);
      ASSERT_EQ(large->last_step(at)->firings, small->last_step(index++)->firings);
    }
  }
  ASSERT_EQ(large->halted(), small->halted());
}

TEST(Scaling, IdleMembranesChangeNothing) {
  Random random(5);
  for (int trial = 0; trial < 60; ++trial)
    ASSERT_NO_FATAL_FAILURE(expect_same_among_idle(random_active_system(random, trial % 5)));
  expect_same_among_idle(program(
      "transition", "@mu = [[[x*2]'3 []'4]'2]'1; [[x]'3 []'4 --> []'3 [y]'4]'2; [y]'4 --> z []'4; z []'3 --> [x]'3;"));
  expect_same_among_idle(
      program("tissue_psystems", "@mu = [[t]'1 []'2 []'3]'0; [t]'1 <--> [#]'2; [t]'2 <--> [#]'0; [t]'0 <--> [#]'3;"));
}

TEST(Scaling, SendInRulesTakeMemoryInProportionToTheirNumber) {
  const SharedProblem problem = input_file("send-in.pli");
  for (const EngineOptions& options : {EngineOptions{.memory = 20'000'000}, {.seed = 1, .memory = 20'000'000}}) {
    const auto engine = run_to_end(problem, options);
    EXPECT_EQ(engine->steps(), 1);
    EXPECT_EQ(engine->objects(), 10000);
    EXPECT_THAT(engine->membrane(0).objects, testing::IsEmpty());
  }
}

TEST(Scaling, RulesThatTakeFromAChildMeetOnlyTheirObjects) {
  const auto engine = run_to_end(program("transition", R"(
      @mu = []'0; @mu(0) += [[a{i}]'2]'1 : 1 <= i <= 3000;
      [[a{i}]'2 --> b []'2]'1 : 1 <= i <= 3000;)"),
                                 {.memory = 20'000'000});
  EXPECT_EQ(engine->steps(), 1);
  EXPECT_EQ(size_of(engine->membrane(5999).objects), 1);
}

TEST(Scaling, AStepOfAChainTakesTwoCells) {
  const SharedProblem problem = input_file("tissue-chain.pli");
  const Configuration start(problem->model.membranes, {});
  const RuleIndex index(problem->model);
  ActiveSet active(problem->model, index);
  active.rebuild(start);
  EXPECT_THAT(active.regions(start), testing::ElementsAre(0, 1, 2));
  const auto engine = run_to_end(problem);
  EXPECT_EQ(engine->steps(), 9999);
  EXPECT_EQ(size_of(engine->membrane(9999).objects), 1);
  EXPECT_LT(engine->bytes(), start.bytes() * 3 / 2) << "a second whole configuration is never written";
}

}  // namespace
}  // namespace rotor::membrane
