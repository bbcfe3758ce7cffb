#include <hwy/targets.h>

#include "tests/sim/cell/host_sheet.hpp"

namespace rotor::cell {
namespace {

TEST(CpuStepper, FollowsTheEquationsOfEveryModel) {
  for (const BuiltInModel& entry : built_in_models()) {
    for (const bool masks : {false, true}) {
      SCOPED_TRACE(fmt::format("{}, masks {}", entry.name, masks));
      const HostSheet<double> start(entry, 9, masks), expected = stepped_plainly(start, 11);
      EXPECT_LT(largest_difference(start.on_cpu({11}), expected), 1e-11);
      EXPECT_LT(largest_difference(HostSheet<float>(entry, 9, masks).on_cpu({11}), expected), 1e-4);
    }
  }
}

TEST(CpuStepper, RunsOnOlderProcessors) {
  const HostSheet<double> expected = stepped_plainly(HostSheet<double>(built_in("ten-tusscher"), 9, true), 5);
  for (const std::int64_t target : {HWY_AVX2, HWY_SSE2}) {
    if ((hwy::SupportedTargets() & target) == 0) continue;
    hwy::SetSupportedTargetsForTest(target);
    EXPECT_LT(largest_difference(HostSheet<double>(built_in("ten-tusscher"), 9, true).on_cpu({5}), expected), 1e-11);
    EXPECT_LT(largest_difference(HostSheet<float>(built_in("ten-tusscher"), 9, true).on_cpu({5}), expected), 1e-4);
    hwy::SetSupportedTargetsForTest(0);
  }
}

TEST(CpuStepper, JoinsItsTilesOnAnyGrid) {
  for (const int n : {2, 3, 47, 130}) {
    const HostSheet<double> start(built_in("aliev-panfilov"), n, n % 2 == 1);
    EXPECT_LT(largest_difference(start.on_cpu({9}, 5), stepped_plainly(start, 9)), 1e-12) << n;
  }
}

TEST(CpuStepper, GivesTheSameBitsHoweverTheWorkIsSplit) {
  for (const auto& [name, n] : {std::pair{"fenton-karma-6", 700}, {"ten-tusscher", 70}}) {
    const HostSheet<float> start(built_in(name), n, true);
    EXPECT_EQ(largest_difference(start.on_cpu({19}, 1), start.on_cpu({1, 0, 5, 13}, 3)), 0) << name;
  }
}

TEST(CpuStepper, TakesNewConstantsAtEveryCall) {
  HostSheet<double> start(built_in("mitchell-schaeffer"), 8, false);
  const std::unique_ptr<Stepper> stepper = make_cpu_stepper(start.model, 1);
  for (const double tau_in : {0.3, 0.1}) {
    start.constants[0] = tau_in;
    HostSheet<double> stepped = start;
    stepped.use_on_host([&](Sheet<double>& sheet) { stepper->advance(sheet, start.step(), 4); });
    EXPECT_LT(largest_difference(stepped, stepped_plainly(start, 4)), 1e-12);
  }
}

TEST(CpuStepper, TakesTheTimeAndEquationsThatDoLittle) {
  for (const char* formula : {"t * t", "0", "V", "pace", "-x"}) {
    HostSheet<double> start(two_states("x", formula, "t = 0 bind time"), 30);
    start.dt = start.alpha = 0.1;
    start.scatter_masks();
    EXPECT_LT(largest_difference(start.on_cpu({3, 10}), stepped_plainly(start, 13)), 1e-12) << formula;
  }
}

TEST(CpuStepper, EvaluatesEveryVariable) {
  HostSheet<double> host(built_in("beeler-reuter"), 12, true);
  const Model& model = *host.model;
  const std::unique_ptr<Stepper> stepper = make_cpu_stepper(host.model, 2);
  for (const auto* variables : {&model.states, &model.constants, &model.intermediates}) {
    for (const Variable& variable : *variables) {
      std::vector<double> out(host.states[0].size());
      host.use_on_host([&](Sheet<double>& sheet) { stepper->evaluate(sheet, host.step(), variable, out.data()); });
      for (int x = 0; x < host.n; ++x) {
        const int i = host.at(x, 3);
        const double expected =
            host.is_scar(i) ? 0 : value_of(model, variable, {host.cell(i), host.constants, host.paced[i] * host.pace});
        ASSERT_NEAR(out[i], expected, 1e-11 * std::abs(expected)) << variable.name;
      }
    }
  }
}

TEST(CpuStepper, PassesSingularPotentialsInF32) {
  for (const auto& [name, potential] :
       {std::pair{"ten-tusscher", 15}, {"beeler-reuter", -47}, {"beeler-reuter", -23}}) {
    HostSheet<float> found(built_in(name), 4, false);
    HostSheet<double> expected(built_in(name), 4, false);
    std::ranges::fill(found.states[0], potential);
    std::ranges::fill(expected.states[0], potential);
    EXPECT_LT(largest_difference(found.on_cpu({1}), stepped_plainly(expected, 1)), 1e-5) << name;
  }
}

TEST(CpuStepper, KeepsInfinitiesAndShowsABlowUp) {
  const auto x_after_a_step = [](const char* formula) {
    HostSheet<float> sheet(two_states("0", formula), 2);
    sheet.dt = 1;
    return sheet.on_cpu({1}).states[1][0] - 0.5F;
  };
  EXPECT_EQ(x_after_a_step("1 / (1 + exp(-30 * V)) + exp(30 * V) + 1 / log(V + 80) + (V + 80)^1.5"), 0);
  EXPECT_EQ(x_after_a_step("if(V < 0, 2, log(V))"), 2);
  EXPECT_NEAR(x_after_a_step("(V + 78)^(V + 83)"), -8, 1e-5);
  for (const char* formula : {"log(V)", "exp(sqrt(V))", "V^1.5"})
    EXPECT_TRUE(std::isnan(x_after_a_step(formula))) << formula;
}

}  // namespace
}  // namespace rotor::cell
