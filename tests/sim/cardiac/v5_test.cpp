#include "rotor_build.hpp"
#include "sim/cardiac/kernels/kernels.hpp"
#include "sim/cardiac/kernels/v5_options.hpp"
#include "sim/cardiac/kernels/v5_plan.hpp"
#include "sim/cardiac/measure/rounding.hpp"
#include "tests/sim/cardiac/fixtures.hpp"
#include "tests/sim/cardiac/plain_step.hpp"

namespace rotor::cardiac {
namespace {

// A GeForce GTX 1650.
gpu::Device turing_card() {
  return {.capability = 75, .multiprocessors = 14, .single_to_double_ratio = 32, .shared_memory_per_block = 65536};
}

void expect_plain_bits(Stepper& stepper, std::initializer_list<int> sizes, std::initializer_list<int> step_counts) {
  std::unique_ptr<Stepper> plain;
  if constexpr (ROTOR_HAS_CUDA) plain = make_plain_step();
  for (const int n : sizes) {
    for (const bool scars : {false, true}) {
      const Tissue noise = noisy_tissue(n, Precision::f64, scars).copy_to(gpu_backend());
      for (const Precision precision : {Precision::f32, Precision::f64}) {
        const Tissue start = noise.converted(n, precision, gpu_backend());
        for (const int steps : step_counts) {
          EXPECT_TRUE(bits_of(stepped(start, stepper, gpu_backend(), steps)) ==
                      bits_of(stepped(start, *plain, gpu_backend(), steps)))
              << "n = " << n << ", " << steps << " steps in " << name_of(precision) << (scars ? " with scars" : "");
        }
      }
    }
  }
}

TEST(V5, EqualsAPlainKernelBitForBitOnSmallGrids) {
  SKIP_WITHOUT_GPU();
  expect_plain_bits(*find_kernel("v5").make({}), {3, 7, 16, 41, 200, 257}, {1, 2, 11, 12, 13, 50});
}

TEST(V5, EqualsAPlainKernelBitForBitOnLargeGrids) {
  SKIP_WITHOUT_GPU();
  expect_plain_bits(*find_kernel("v5").make({}), {701, 1001, 1395, 1502, 1778, 2048, 3021}, {35});
  expect_plain_bits(*find_kernel("v5").make({}), {512, 1027}, {1, 2, 1000});
}

TEST(V5, EqualsAPlainKernelBitForBitAsALesserCardRunsIt) {
  SKIP_WITHOUT_GPU();
  if constexpr (ROTOR_HAS_CUDA) {
    gpu::Device lesser = turing_card();
    lesser.multiprocessors = std::min(lesser.multiprocessors, gpu::device().multiprocessors);
    expect_plain_bits(*make_v5_for(lesser), {50, 201, 523}, {12, 31});
    // With one multiprocessor a small grid goes in strips too, in each of their forms.
    lesser = gpu::device();
    lesser.multiprocessors = 1;
    expect_plain_bits(*make_v5_for(lesser), {209, 233, 467}, {1, 24, 29});
    // Without the shared memory for framed tiles, the large forms of the other tiles are used.
    lesser = gpu::device();
    lesser.shared_memory_per_block = turing_card().shared_memory_per_block;
    expect_plain_bits(*make_v5_for(lesser), {701, 1001, 1203}, {35});
  }
}

TEST(V5, ComputesTheSameModelWhenItCompensates) {
  SKIP_WITHOUT_GPU();
  const cardiac::Setup compensated = cardiac::Setup{"v5"}.with(compensation_option, 1);
  for (const int n : {7, 17, 201, 2603}) {
    for (const bool scars : {false, true}) {
      const Tissue start = noisy_tissue(n, Precision::f32, scars);
      EXPECT_LT(largest_difference(stepped(start, compensated, 29), stepped(start, {"v5"}, 29)), 1e-4)
          << "n = " << n << (scars ? " with scars" : "");
    }
  }
}

// The gain grows over a long run, which `rotor bench rounding` measures.
TEST(V5, CompensationLowersTheErrorOfAFineGrid) {
  SKIP_WITHOUT_GPU();
  Scenario scenario = classic_on(4000);
  scenario.duration = 10;
  const auto error = [&](double compensation) {
    return measure_rounding(scenario, cardiac::Setup().with(compensation_option, compensation), [](double) {}).largest;
  };
  EXPECT_LT(error(1), error(0));
}

TEST(V5Plan, TilesFitTheCardAndCoverTheGrid) {
  const std::array forms{TileForm{2, 4, 16, 1024}, TileForm{4, 11, 8, 2048}};
  const gpu::Device card = turing_card();
  for (int n = 3; n < 300; ++n) {
    const std::optional<TilePlan> plan = plan_resident_tiles(card, forms, n, 4);
    ASSERT_TRUE(plan) << n;
    EXPECT_LE(divide_up(n, plan->width) * divide_up(n, plan->height), card.multiprocessors) << n;
    EXPECT_LE(plan->warps, forms[plan->form].max_warps) << n;
    EXPECT_LT(plan->depth, n);
  }
  EXPECT_FALSE(plan_resident_tiles(card, forms, 1000, 4));
}

TEST(V5Plan, ALesserCardGetsTheSmallStrips) {
  const std::array forms{StripForm{12, 12, 232, 3, 69'600, 96}, StripForm{12, 12, 104, 4, 31'200}};
  gpu::Device card{.multiprocessors = 132, .single_to_double_ratio = 2, .shared_memory_per_block = 232'448};
  EXPECT_EQ(plan_strips(card, forms, 5000, 4).form, 0);
  EXPECT_EQ(plan_strips(card, forms, 5000, 8).form, 0);
  EXPECT_EQ(plan_strips(card, forms, 2200, 4).form, 1);
  EXPECT_EQ(plan_strips(turing_card(), forms, 5000, 4).form, 1);
  card.single_to_double_ratio = 64;
  EXPECT_EQ(plan_strips(card, forms, 5000, 8).form, 1);
}

}  // namespace
}  // namespace rotor::cardiac
