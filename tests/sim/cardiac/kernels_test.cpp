#include <numeric>

#include "tests/sim/cardiac/fixtures.hpp"

namespace rotor::cardiac {
namespace {

using Kernels = EveryKernel;
FOR_EVERY_KERNEL(Kernels);

TEST_P(Kernels, GiveCardiacsimsResults) {
  struct Reference {
    int n;
    double time;
    long long iterations;
    double max, l2;
  };
  for (const Reference& expected : {Reference{37, 20, 226, 0.98290337457886212, 0.53395439621155494},
                                    {101, 30, 394, 0.99218829047597812, 0.62501330777271547},
                                    {200, 100, 1939, 0.97978793028511335, 0.5019041064492068},
                                    {400, 100, 4466, 0.97963501159150501, 0.49917142519403646},
                                    {200, 1000, 19390, 0.96624351304875344, 0.64696126412472588}}) {
    if (find_kernel(GetParam()).is_emulated() && expected.n > 101) break;  // the larger ones take seconds
    Simulation simulation(classic_on(expected.n), {GetParam(), Precision::f64});
    run_until(simulation, expected.time);
    EXPECT_EQ(simulation.run_state().steps, expected.iterations);
    EXPECT_NEAR(simulation.norms().max, expected.max, 1e-10) << "n = " << expected.n;
    EXPECT_NEAR(simulation.norms().l2, expected.l2, 1e-10) << "n = " << expected.n;
  }
}

TEST_P(Kernels, StayCloseInSinglePrecision) {
  const bool small = find_kernel(GetParam()).is_emulated();
  Simulation simulation(classic_on(small ? 101 : 200), {GetParam(), Precision::f32});
  run_until(simulation, small ? 30 : 100);
  EXPECT_NEAR(simulation.norms().l2, small ? 0.62501330777271547 : 0.5019041064492068, 3e-6);
}

TEST_P(Kernels, MatchSerialInEveryCellAtOddSizes) {
  for (const int n : {3, 4, 5, 9, 17, 31, 33, 63, 130, 333}) {
    for (const bool scars : {false, true}) {
      const Tissue exact = stepped(noisy_tissue(n, Precision::f64, scars), {"serial"}, 19);
      for (const auto& [precision, tolerance] : {std::pair{Precision::f64, 1e-13}, {Precision::f32, 2e-5}}) {
        EXPECT_LT(largest_difference(stepped(noisy_tissue(n, precision, scars), {GetParam()}, 19), exact), tolerance)
            << "n = " << n << " in " << name_of(precision) << (scars ? " with scars" : "");
      }
    }
  }
}

TEST_P(Kernels, GiveTheSameBitsWhateverTheShapeThreadsAndSplitOfSteps) {
  const Tissue start = noisy_tissue(77, Precision::f32, true);
  const std::string expected = bits_of(stepped(start, {GetParam()}, 23));
  int variant = 0;
  for (const BlockShape block : {BlockShape{1, 1}, {7, 3}, {1024, 1}, {1, 1024}, {33, 31}}) {
    ++variant;
    const cardiac::Setup setup = block.applied_to({GetParam()})
                                     .with(strip_options.across, 44 * variant)
                                     .with(strip_options.down, 3 * variant - 2)
                                     .with(threads_option, variant);
    EXPECT_TRUE(bits_of(stepped(stepped(start, setup, variant), setup, 23 - variant)) == expected) << name_of(block);
  }
}

TEST_P(Kernels, LetNothingFlowThroughScar) {
  Scenario scenario = classic_on(100);
  scenario.length = 0.5;
  scenario.start = Scenario::Start::rest;
  scenario.scars = {{Shape::box({0.5, 0}, {0.51, 1})}};
  Simulation walled(scenario, {GetParam(), Precision::f64});
  walled.stimulate(Shape::box({0, 0}, {0.5, 1}));
  run_until(walled, 10);
  const std::vector<double> values = values_of(walled.tissue());
  EXPECT_GT(values[0], 0.9);
  EXPECT_NEAR(values[49], values[0], 1e-12) << "a cell beside the wall has lost charge to it";
  EXPECT_EQ(std::accumulate(values.begin() + 50, values.begin() + 100, 0.0), 0);
}

TEST(KernelTable, TakesAnyNumberOfKernelsWithTheirOwnOptionsWhileRunning) {
  // In a process of its own, since the table is the program's.
  const auto register_and_run = [] {
    static constexpr KernelOption repeats{"the repeats", 1, 1, 9};
    Simulation simulation(classic_on(16), {"serial"});
    int seen = 0;
    for (int i = 0; i < 40; ++i) {
      register_kernel({.name = fmt::format("mine{}", i % 30),
                       .title = std::to_string(i),
                       .backend = &host_backend(),
                       .make =
                           [&](const cardiac::Setup& setup) {
                             seen = setup.get(repeats);
                             return find_kernel("serial").make(setup);
                           },
                       .options = {&repeats}});
    }
    simulation.set_setup(cardiac::Setup{"mine3"}.with(repeats, 7));
    std::exit(seen == 7 && simulation.advance(5) == 5 && simulation.kernel().title == "33" ? 0 : 1);
  };
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(register_and_run(), testing::ExitedWithCode(0), "");
}

TEST(KernelTable, SaysWhatCannotBeHad) {
  EXPECT_THAT(test::refusal([] { find_kernel("v9"); }),
              testing::HasSubstr("serial, cpu, v1, v2, v3, v4, v4t, v5, auto"));
  EXPECT_EQ(find_kernel("auto").backend, gpu::device().available() ? &gpu_backend() : &host_backend());
  if (!gpu::device().available()) {
    EXPECT_THAT(test::refusal([] { require_kernel("v3"); }), testing::StartsWith("kernel v3 needs an NVIDIA GPU: "));
  }
}

}  // namespace
}  // namespace rotor::cardiac
