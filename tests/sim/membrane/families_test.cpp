#include <fmt/format.h>

#include <bit>
#include <cmath>

#include "sim/membrane/measurement.hpp"
#include "support/embedded.hpp"
#include "tests/sim/membrane/systems.hpp"

namespace rotor::membrane {
namespace {

using testing::HasSubstr;
using Pairs = std::vector<Numbers>;

Pairs pairs_by_trial(std::int64_t number) {
  Pairs pairs;
  for (std::int64_t x = 2; x * x <= number; ++x) {
    if (number % x == 0) pairs.push_back({x, number / x});
  }
  return pairs;
}

void expect_solves(const Formula& formula, const Family* family, const EngineOptions& options) {
  SCOPED_TRACE(to_text(formula));
  const SharedProblem problem = family_problem(*family, formula);
  const auto engine = make_engine(problem, options);
  const std::int64_t n = formula.variables, m = std::ssize(formula.clauses), models = count_models(formula);
  const bool active = family == &family_named("active");
  while (engine->step()) {
    const std::int64_t t = engine->steps();
    ASSERT_EQ(engine->membranes(), 1 + (1U << std::min(n, active ? (t + 2) / 3 : t)));
    if (!active || t != 5 * n + 2 * m) continue;
    ASSERT_EQ(count_of(engine->membrane(0).objects, problem->model.alphabet.find(fmt::format("c{{{}}}", m + 1))),
              models);
  }
  EXPECT_EQ(engine->steps(), active ? 5 * n + 2 * m + 3 : 2 * n + n * m + 2 * m + 3);
  EXPECT_EQ(engine->steps(), problem->stages.back().last_step);
  const MapPoint size = map_size(engine->membranes() - 1);
  EXPECT_EQ(std::ranges::count(engine->map({MapQuantity::Progress, 0, 0, 0, size.x, size.y}), m + 1), models);
  const Answer answer = read_answer(*problem, *engine);
  EXPECT_EQ(std::get<bool>(answer.values.at("satisfiable")), models > 0);
  EXPECT_TRUE(models == 0 ? !answer.values.contains("assignment")
                          : satisfies(formula, std::get<Numbers>(answer.values.at("assignment"))));
}

void expect_factors(std::uint32_t number, const EngineOptions& options) {
  const SharedProblem problem = factor_problem(number);
  const auto engine = run_to_end(problem, options);
  const Pairs pairs = pairs_by_trial(number);
  const int length = static_cast<int>(std::bit_width(number)), half = (length + 1) / 2, bits = half + length - 1;
  const int steps = 3 * bits + 2 * length + half + 5 + static_cast<int>(std::ceil(std::log2(length + half)));
  EXPECT_EQ(std::get<Pairs>(read_answer(*problem, *engine).values.at("factor_pairs")), pairs) << number;
  EXPECT_EQ(engine->steps(), steps - pairs.empty()) << number;
  EXPECT_EQ(engine->membranes(), 1 + (1U << bits)) << number;
  EXPECT_EQ(size_of(engine->membrane(0).objects), pairs.size() * bits) << number;
}

void expect_same_families(const EngineOptions& first, const EngineOptions& second, int formulas) {
  Random random(7);
  for (int trial = 0; trial < formulas; ++trial) {
    // Some formulas need several words of slots.
    const Formula formula = trial % 5 == 0 ? random_formula(random, 3, 40) : random_formula(random, 5, 6);
    for (const Family* family : families_taking(formula_input)) {
      ASSERT_NO_FATAL_FAILURE(expect_same_run(family_problem(*family, formula), first, second));
    }
  }
  for (const int number : {4, 5, 6, 7, 9, 12, 13, 15, 16, 25, 31, 35}) {
    ASSERT_NO_FATAL_FAILURE(expect_same_run(factor_problem(number), first, second));
  }
}

TEST(Families, ReadTheirInputAndRunAsPlannedOnEveryEngine) {
  for (const Family* family : families()) {
    const InputType& type = *family->input;
    const SharedProblem problem = family_problem(*family, type.parse(type.field.initial_text));
    EXPECT_EQ(type.to_text(problem->input), type.field.initial_text);
    const auto engine = run_to_end(problem);
    EXPECT_EQ(engine->steps(), problem->stages.back().last_step) << family->name;
    for (const auto& [key, value] : read_answer(*problem, *engine).values) {
      EXPECT_THAT(type.answer_keys, testing::Contains(key));
    }
    for (const EngineOptions& options : {specific_cpu, specific_gpu, generic_gpu}) {
      if (!unavailable_reason(*problem, options.kind, options.processor))
        expect_same_run(problem, generic_cpu, options);
    }
  }
}

TEST(SatFamilies, AgreeWithBruteForceAndTheirFormulas) {
  Random random(1);
  for (int trial = 0; trial < 60; ++trial) {
    const Formula formula = random_formula(random, 6, 10);
    for (const Family* family : families_taking(formula_input)) {
      expect_solves(formula, family, generic_cpu);
      expect_solves(formula, family, {.seed = trial});
      expect_solves(formula, family, specific_cpu);
    }
  }
}

TEST(SatFamilies, SpecificEnginesShareLargeRunsAmongThreads) {
  for (const Family* family : families_taking(formula_input)) {
    expect_solves(random_3sat(16, 60, 2), family, {.kind = EngineKind::Specific, .threads = 3});
  }
}

TEST(Factorization, AgreesWithTrialDivisionAndItsFormulas) {
  for (int number = 4; number < 64; ++number) expect_factors(number, generic_cpu);
  for (int number = 4; number < 140; ++number) expect_factors(number, specific_cpu);
  for (const int number : {143, 255, 256, 509, 961, 1023, 1024, 2047, 3599, 4095}) expect_factors(number, specific_cpu);
}

TEST(Factorization, StartsWithTheKnownNumberOfObjects) {
  for (const auto& [number, objects] : {std::pair(6, 38), {13, 51}, {15, 52}, {35, 94}, {143, 151}}) {
    EXPECT_EQ(make_engine(factor_problem(number), specific_cpu)->objects(), objects);
  }
}

TEST(Factorization, SaysItsAnswerInWords) {
  const auto words = [](int number) {
    const SharedProblem problem = factor_problem(number);
    const auto engine = run_to_end(problem, specific_cpu);
    const Answer answer = read_answer(*problem, *engine);
    return fmt::format("{}|{}|{}", answer.headline, answer.detail,
                       candidate_of(*problem, *engine, answer.witness.value_or(0)).words);
  };
  EXPECT_EQ(words(143), "143 = 11 × 13|the only pair of factors|11 × 13");
  EXPECT_EQ(words(24), "24 = 2 × 12|also 3 × 8, 4 × 6|2 × 12");
  EXPECT_EQ(words(13), "13 is prime|no membrane found a pair of factors|");
}

TEST(SpecificEngines, EqualTheGenericOneConfigurationByConfiguration) {
  expect_same_families(generic_cpu, specific_cpu, 30);
  expect_same_run(factor_problem(77), generic_cpu, specific_cpu);
}

TEST(SpecificEngines, NameTheRulesOfTheCellThatCarriesTheAnswer) {
  const SharedProblem problem = sat_problem(read_typed_formula(Source("", "(a|b)&!a")), "tissue");
  const auto generic = make_engine(problem, generic_cpu), specific = make_engine(problem, specific_cpu);
  while (generic->step() && specific->step()) {
    for (std::size_t index = 0; index < generic->membranes(); ++index) {
      ASSERT_EQ(generic->last_step(index)->firings, specific->last_step(index)->firings);
    }
  }
}

TEST(SpecificEngines, HaveNoMoreSlotsThanInitialObjects) {
  for (const Family* family : families()) {
    const SharedProblem problem = family_problem(*family, family->input->of_size(7));
    if (best_kind(*problem) != EngineKind::Specific) continue;
    const auto engine = make_engine(problem, specific_cpu);
    const std::size_t initial = size_of(problem->model.membranes[1].objects);
    EXPECT_EQ(engine->slots(1), std::vector<bool>(initial, true));
    while (engine->step()) {
      ASSERT_EQ(engine->slots(1).size(), initial);
      if (problem->model.is_tissue()) continue;
      ASSERT_EQ(std::ranges::count(engine->slots(1), true), size_of(engine->membrane(1).objects));
    }
  }
}

TEST(Engines, RunTheSameAfterAReset) {
  const SharedProblem problem = sat_problem(random_3sat(4, 8, 1), "tissue");
  for (const EngineOptions& options : {specific_cpu, EngineOptions{.seed = 5}}) {
    const auto engine = run_to_end(problem, options);
    const std::string first = outcome(problem->model, *engine);
    engine->reset();
    EXPECT_EQ(engine->membranes(), 2);
    while (engine->step()) {
    }
    EXPECT_EQ(outcome(problem->model, *engine), first);
  }
}

TEST(Engines, RefuseAFamilyThatCannotFitButRunItsFirstSteps) {
  const SharedProblem problem = sat_problem(random_3sat(30, 10, 1));
  for (EngineOptions options : {generic_cpu, specific_cpu}) {
    options.memory = 1'000'000;
    EXPECT_THAT(test::refusal([&] { make_engine(problem, options); }), HasSubstr("needs 1073741825 membranes"));
    options.max_steps = 6;
    const auto engine = make_engine(problem, options);
    for (int step = 0; step < 6; ++step) engine->step();
    EXPECT_EQ(engine->membranes(), 5);
  }
  const auto engine = make_engine(problem, {.kind = EngineKind::Specific, .max_steps = 0});
  EXPECT_THROW(engine->step(), LimitReached);
  EXPECT_EQ(engine->steps(), 0);
}

TEST(Engines, TellSizesApartThatRoundToTheSame) {
  const SharedProblem problem = sat_problem(random_3sat(18, 2, 1));
  EXPECT_THAT(test::refusal([&] { make_engine(problem, {.kind = EngineKind::Specific, .memory = 2'097'000}); }),
              testing::AllOf(HasSubstr("2,097,160 B"), HasSubstr("2,097,000 B")));
}

TEST(Factorization, NamesACommaInItsNumber) {
  EXPECT_THAT(test::refusal([] { family_named("factor").input->parse("8,051"); }), HasSubstr("without a comma"));
}

TEST(Engines, SayWhatTheyCannotRun) {
  const auto why = [](const SharedProblem& problem, const EngineOptions& options) {
    return test::refusal([&] { make_engine(problem, options); });
  };
  EXPECT_THAT(why(program("transition", "@mu = []'1;"), specific_cpu), HasSubstr("needs the generic engine"));
  EXPECT_THAT(why(program("transition", "@mu = []'1;"), generic_gpu), HasSubstr("transition system"));
  EXPECT_THAT(why(program("membrane_division", "@mu = [[[]'3]'2]'1;"), generic_gpu), HasSubstr("two levels"));
  EXPECT_THAT(why(program("tissue_psystems", "@mu = [[]'1]'0;"), generic_gpu), HasSubstr("a tissue"));
  EXPECT_THAT(why(factor_problem(6), generic_gpu), HasSubstr("cooperative"));
  EXPECT_THAT(why(sat_problem(random_3sat(40, 2, 1)), specific_cpu), HasSubstr("2^31"));
  for (const char* number : {"3", "2097152", "-6", "1e3", "", "99999999999999999999"}) {
    EXPECT_THAT(test::refusal([&] { family_named("factor").input->parse(number); }), HasSubstr("from 4 to 2097151"));
  }
}

TEST(Assets, RunAsTheyAreWithoutWarnings) {
  const auto load = [](const std::string& name) {
    const SharedProblem problem = plingua_problem(name, embedded("assets/membrane/" + name + ".pli"));
    EXPECT_THAT(problem->model.warnings, testing::IsEmpty());
    return problem;
  };
  EXPECT_THAT(outcome(load("families/sat_active")), HasSubstr("17 steps env(t,yes)"));
  EXPECT_THAT(outcome(load("families/sat_tissue")), HasSubstr("15 steps env(yes)"));
  EXPECT_THAT(outcome(load("families/factorization")), HasSubstr("[out{0,1},out{1,1},out{2,1},out{3,0},out{4,1}]1"));
  EXPECT_EQ(outcome(load("examples/rule_types")), "5 steps env(done) [c*6,f]2 [c*6]1");
  EXPECT_THAT(outcome(load("examples/squares")), HasSubstr("env(e*16)"));
  EXPECT_THAT(outcome(load("examples/choice")), HasSubstr("[heads*10]2 [heads*10]2 [heads*10]2"));
  EXPECT_THAT(outcome(load("examples/tissue_ring")), HasSubstr("[stamp*5,token]1"));
  EXPECT_EQ(run_to_end(load("examples/doubling"))->membranes(), 4097);
  const auto fibonacci = make_engine(load("examples/fibonacci"), {});
  EXPECT_THROW(while (fibonacci->step()){}, LimitReached);
  EXPECT_EQ(fibonacci->steps(), 92);
}

TEST(Measurement, ShowsTheSpecificEngineSmallerAndDenser) {
  const SharedProblem problem = sat_problem(random_3sat(6, 12, 1));
  const auto always = [](double) { return true; };
  const Measurement generic = *measure(problem, generic_cpu, always),
                    specific = *measure(problem, specific_cpu, always);
  EXPECT_EQ(generic.answer.values, specific.answer.values);
  EXPECT_EQ(generic.layout.size(), problem->model.alphabet.size());
  EXPECT_EQ(specific.layout.size(), 37);
  EXPECT_GT(generic.peak_bytes, 10 * specific.peak_bytes);
  EXPECT_GT(specific.density, 5 * generic.density);
  EXPECT_FALSE(measure(problem, specific_cpu, [](double done) { return done < 0.5; }));
}

TEST(SpecificGpu, EqualsTheCpuConfigurationByConfiguration) {
  SKIP_WITHOUT_GPU();
  expect_same_families(specific_cpu, specific_gpu, 6);
}

TEST(SpecificGpu, EqualsTheCpuWithMoreCellsThanThreads) {
  SKIP_WITHOUT_GPU();
  const Formula formula = random_3sat(19, 24, 5);
  for (const SharedProblem& problem : {sat_problem(formula), sat_problem(formula, "tissue"), factor_problem(8051)}) {
    const auto cpu = make_engine(problem, specific_cpu), gpu = make_engine(problem, specific_gpu);
    Random random(3);
    while (cpu->step()) {
      ASSERT_TRUE(gpu->step());
      ASSERT_EQ(cpu->objects(), gpu->objects());
      const std::size_t index = random.below(cpu->membranes());
      ASSERT_EQ(cpu->membrane(index), gpu->membrane(index));
    }
    EXPECT_TRUE(gpu->halted());
    EXPECT_EQ(cpu->membrane(0), gpu->membrane(0));
    EXPECT_EQ(read_answer(*problem, *cpu).witness, read_answer(*problem, *gpu).witness);
  }
}

TEST(GenericGpu, SolvesSatAsTheCpuDoes) {
  SKIP_WITHOUT_GPU();
  Random random(2);
  for (int trial = 0; trial < 6; ++trial) {
    expect_same_run(sat_problem(random_formula(random, 5, 8)), generic_cpu, generic_gpu);
  }
  expect_solves(random_3sat(13, 40, 1), &family_named("active"), generic_gpu);
  expect_solves(random_3sat(6, 20, 1), &family_named("active"), {.processor = Processor::Gpu, .seed = 4});
}

}  // namespace
}  // namespace rotor::membrane
