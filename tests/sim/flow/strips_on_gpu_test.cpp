#include "rotor_build.hpp"
#include "sim/flow/analysis.hpp"
#include "sim/flow/cuda/kernels.hpp"
#include "sim/flow/heart/heart_run.hpp"
#include "sim/flow/heart/strip_stepper.hpp"
#include "sim/flow/heart/strips_kernel.hpp"
#include "tests/sim/cardiac/fixtures.hpp"
#include "tests/sim/flow/fixtures.hpp"

namespace rotor::flow {
namespace {
using cardiac::Precision;
using cardiac::Tissue;

const cardiac::Backend& on_gpu = cardiac::gpu_backend();

// Calls check(strips' tissue, v5's tissue) for many tissues.
template <class Check>
void compare_with_v5(std::initializer_list<Split> splits, Check check) {
  std::vector<std::unique_ptr<StripStepper>> steppers;
  for (const Split& split : splits)
    steppers.push_back(make_strip_stepper(split.applied_to({}).with(cardiac::threads_option, 2)));
  for (const int n : {3, 13, 41, 200, 523, 1001}) {
    for (const bool scars : {false, true}) {
      const Tissue noise = cardiac::noisy_tissue(n, Precision::f64, scars).copy_to(on_gpu);
      for (const Precision precision : {Precision::f32, Precision::f64}) {
        const Tissue start = noise.converted(n, precision, on_gpu), expected = stepped(start, {"v5"}, 43);
        for (std::size_t i = 0; i < steppers.size(); ++i) {
          SCOPED_TRACE(testing::Message() << "split " << i << ", n = " << n << " in " << name_of(precision)
                                          << (scars ? " with scars" : ""));
          check(stepped(start, *steppers[i], on_gpu, 43), expected);
        }
      }
    }
  }
}

TEST(StripsOnGpu, EqualV5BitForBit) {
  SKIP_WITHOUT_RUNTIME();
  compare_with_v5({{.strips = 1},
                   {.strips = 2},
                   {.strips = 4},
                   {.strips = 8},
                   {.strips = 4, .apart = true},
                   {.strips = 5, .places = 2}},
                  [](const Tissue& strips, const Tissue& v5) { EXPECT_TRUE(bits_of(strips) == bits_of(v5)); });
}

TEST(StripsOnGpu, EqualV5ToRoundingWithACpuStrip) {
  SKIP_WITHOUT_RUNTIME();
  compare_with_v5({{.strips = 1, .cpu_share = 0.5}, {.strips = 4, .cpu_share = 0.1, .apart = true}},
                  [](const Tissue& strips, const Tissue& v5) {
                    EXPECT_LT(largest_difference(strips, v5), v5.precision() == Precision::f32 ? 1e-4 : 1e-12);
                  });
}

TEST(StripsOnGpu, FollowAScenariosStimuliAndScarsFromTheKernelMenu) {
  SKIP_WITHOUT_RUNTIME();
  register_strips_kernel();
  for (const char* name : {"s1s2", "scar"}) {
    cardiac::Scenario scenario = cardiac::load_scenario(name);
    scenario.n = 200;
    cardiac::Simulation whole(scenario, {"v5"}),
        strips(scenario, Split{.apart = true}.applied_to({strips_kernel_name}));
    run_until(whole, 150);
    run_until(strips, 150);
    EXPECT_GT(whole.norms().max, 0.5) << name;
    EXPECT_TRUE(bits_of(strips.tissue()) == bits_of(whole.tissue())) << name;
  }
}

TEST(StripsOnGpu, CudastfCopiesOnlyHalosBetweenTasks) {
  SKIP_WITHOUT_RUNTIME();
  const Trace trace = run_heart({.n = 510, .split = {.strips = 1, .cpu_share = 0.25}, .passes = 3}, 0);
  constexpr std::size_t row = 2 * sizeof(float) * 512, halo = 12 * row;
  EXPECT_EQ(traffic_of(trace).passed_on, 2 * halo * (3 - 1));
  EXPECT_EQ(traffic_of(trace).flushed, static_cast<std::size_t>(trace.figures.at("cpu_rows")) * row);
  EXPECT_LT(trace.figures.at("largest_difference"), 1e-4);
}

TEST(StripsOnGpu, TheComparisonFindsADifference) {
  SKIP_WITHOUT_GPU();
  if constexpr (ROTOR_HAS_CUDA) {
    const Tissue rest(300, Precision::f32, on_gpu);
    Tissue touched = rest.copy_to(on_gpu);
    EXPECT_EQ(compare_on_gpu(rest, touched).values, 0);
    touched.paint(cardiac::Shape::box({0.9, 0.9}, {1, 1}), cardiac::Paint::set_r, 0.25);
    EXPECT_EQ(compare_on_gpu(rest, touched).values, 30 * 30);
    EXPECT_EQ(compare_on_gpu(rest, touched).largest, 0.25);
  }
}

}  // namespace
}  // namespace rotor::flow
