#include "sim/membrane/experiment.hpp"
#include "sim/membrane/generic/active_set.hpp"
#include "sim/membrane/gpu_memory.hpp"
#include "sim/membrane/specific/batched_cells.hpp"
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

void expect_same_in_batches(Processor processor) {
  for (const std::uint64_t number : {35, 60, 127, 143, 240}) {
    const SharedProblem problem = factor_problem(number);
    const auto whole = make_engine(problem, specific_cpu);
    const auto batched = make_engine(problem, {.kind = EngineKind::Specific, .processor = processor, .memory = 10'000});
    EXPECT_GT(batched->batches(), 1);
    EXPECT_LE(batched->bytes(), 10'000);
    Random random(number);
    for (bool going = true; going;) {
      ASSERT_EQ(batched->membranes(), whole->membranes());
      ASSERT_EQ(batched->objects(), whole->objects());
      ASSERT_EQ(batched->halted(), whole->halted());
      for (const std::size_t index : {std::size_t{0}, random.below(whole->membranes())})
        ASSERT_EQ(batched->membrane(index), whole->membrane(index));
      const MapWindow window{MapQuantity::Progress, 1, 1, 0, 40, 20};
      ASSERT_EQ(batched->map(window), whole->map(window));
      going = whole->step();
      ASSERT_EQ(batched->step(), going);
    }
    EXPECT_EQ(read_answer(*problem, *batched).values, read_answer(*problem, *whole).values);
    batched->reset();
    while (batched->step()) continue;
    EXPECT_EQ(batched->membrane(0), whole->membrane(0));
  }
}

TEST(Batches, GiveTheSameConfigurationsAsOneRun) { expect_same_in_batches(Processor::Cpu); }

TEST(Batches, GiveTheSameConfigurationsOnTheGpu) {
  SKIP_WITHOUT_GPU();
  expect_same_in_batches(Processor::Gpu);
}

TEST(Batches, FindTheFactorsOfTheLargestNumbers) {
  constexpr int batch_bits = 10;
  for (const auto& [x, y] : {std::pair(1009U, 1013U), {1439U, 1447U}, {7U, 299593U}, {2U, 1048573U}}) {
    const SharedProblem problem = factor_problem(std::uint64_t{x} * y);
    const auto specific = problem->family->specific_model(problem->input);
    BatchedCells cells(*problem, *specific, {.threads = 1}, 1 << batch_bits);
    const std::uint32_t pair = y << (std::bit_width(x * y) + 1) / 2 | x;
    EXPECT_THAT(cells.run_batch(pair % cells.batches()), testing::ElementsAre(pair));
    EXPECT_THAT(cells.run_batch((pair + 1) % cells.batches()), testing::IsEmpty());
  }
}

TEST(Experiment, ItsToysDifferFromSatInDensityAndItsRecordReadsBack) {
  const Experiment experiment = *run_experiment(5, [](double) { return true; });
  EXPECT_NEAR(experiment.rows[2].density, experiment.rows[1].density, 0.01);
  EXPECT_NEAR(experiment.rows[3].density, 0.25, 0.01);
  EXPECT_GT(experiment.rows[4].density, 0.95);
  for (const Experiment::Row& row : experiment.rows) {
    EXPECT_EQ(row.gpu.has_value(), gpu::device().available());
    EXPECT_EQ(row.cpu->phases.selection > 0, row.kind == EngineKind::Generic);
    EXPECT_LT(row.cpu->phases.selection + row.cpu->phases.execution, row.cpu->seconds);
  }
  EXPECT_EQ(read_experiment(to_json(experiment), "a test"), experiment);
  EXPECT_FALSE(run_experiment(5, [](double done) { return done < 0.5; }));
  EXPECT_THAT(test::refusal([] { read_experiment(R"({"format":"rotor-density","version":9})", "x"); }),
              testing::HasSubstr("newer"));
  const std::optional<Experiment> recorded = recorded_experiment();
  EXPECT_TRUE(!recorded || recorded->rows.back().speedup()) << "a recording is of a GPU";
}

TEST(GpuMemory, IsWhatTheEnginesTake) {
  const SharedProblem problem = experiment_formula(10);
  EXPECT_EQ(toy_problem(10, problem->model.alphabet.size(), 7)->model.alphabet.size(), problem->model.alphabet.size());
  const GpuMemory specific = gpu_memory(*problem, EngineKind::Specific),
                  generic = gpu_memory(*problem, EngineKind::Generic);
  EXPECT_EQ(specific.membranes * specific.bytes_per_membrane, make_engine(problem, specific_cpu)->bytes());
  EXPECT_GT(generic.bytes_per_membrane, 4 * problem->model.alphabet.size());
  if (!gpu::device().available()) return;
  EXPECT_EQ(generic.device[0].bytes + generic.device[1].bytes + generic.device[2].bytes,
            make_engine(problem, generic_gpu)->bytes());
}

}  // namespace
}  // namespace rotor::membrane
