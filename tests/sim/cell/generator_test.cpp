#include "tests/sim/cell/emulated.hpp"

namespace rotor::cell {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

TEST(Generator, NamesWhatItComputesAndLeavesConstantsOut) {
  const ModelPtr model = load_model("fenton-karma-1");
  const std::string source = generated_source(*model, 4);
  EXPECT_THAT(source, AllOf(HasSubstr("membrane.v, by Rush-Larsen"), HasSubstr("membrane.u, by Euler"),
                            HasSubstr("J_fi_"), HasSubstr("= 1 / tau_r\n"), HasSubstr("__global__")));
  EXPECT_EQ(source, generated_source(*load_model("fenton-karma-6"), 4));
}

TEST(Generator, KeepsTheUsersTextOutOfTheCode) {
  SKIP_WITHOUT_NVRTC();
  const std::string text = model_text(
      "dot(V) = float * k : */ #error\n  label membrane_potential\ndot(x) = time + t1\nfloat = V * x\nk = 2\n"
      "time = exp(V) in [\"{}]\nt1 = 1e300 * 1e300 * x * x + 1e-60 * V",
      "name: {0} */ \\\\\n");
  const std::string source = generate_step_kernel(*parse_model(text, "a"), 4, false, KernelShape{}).source;
  EXPECT_THAT(source, Not(HasSubstr("error")));
  EXPECT_THAT(compile_to_ptx(source, 75), HasSubstr("advance"));
}

TEST(Generator, CompilesATextOnce) {
  SKIP_WITHOUT_NVRTC();
  const ModelPtr model = load_model("beeler-reuter");
  const std::string source = generate_variable_kernel(*model, *model->find("sodium.INa"), 4).source;
  const auto code = compile_cached(source, 90);
  EXPECT_FALSE(code->empty());
  EXPECT_EQ(compile_cached(source, 90), code);
  EXPECT_NE(compile_cached(source, 75), code);
}

TEST(Generator, RefusesAShapeThatLeavesNoCells) {
  EXPECT_THAT(test::refusal([] { check_shape({.rows = 2, .threads = 128, .steps = 4}, 4); }), HasSubstr("4 steps"));
  EXPECT_THAT(test::refusal([] { check_shape({.threads = 100}, 4); }), HasSubstr("whole warps"));
}

TEST(EmulatedKernel, OfTilesAgreesWithTheCpu) {
  SKIP_WITHOUT_NVRTC();
  const HostSheet<float> plain(built_in("aliev-panfilov"), 131, false);
  EXPECT_LT(largest_difference(emulated(plain, {8, 3}), plain.on_cpu({11})), 1e-5);
  const HostSheet<double> masked(built_in("fenton-karma-1"), 67, true);
  EXPECT_LT(largest_difference(emulated(masked, {4, 1}, KernelShape{3, 128, 1, 4}), masked.on_cpu({5})), 1e-12);
}

TEST(EmulatedKernel, OfOneCellAThreadAgreesWithTheCpu) {
  SKIP_WITHOUT_NVRTC();
  HostSheet<float> start(built_in("ten-tusscher"), 20, true);
  std::fill_n(start.states[0].begin(), start.n, 15);
  EXPECT_LT(largest_difference(emulated(start, {1, 1, 1}), start.on_cpu({3})), 1e-4);
}

}  // namespace
}  // namespace rotor::cell
