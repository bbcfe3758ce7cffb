#include "sim/improve/record_file.hpp"
#include "sim/improve/shelf.hpp"
#include "tests/app/heart/heart_window.hpp"
#include "tests/helpers/workers.hpp"

namespace rotor::app {
namespace {
using namespace cardiac;
using test::HeartWindow;

TEST(HeartFaults, RewindingDuringARaceBringsTheTissueBack) {
  HeartWindow window;
  window.click("Kernel");
  window.click("Race");
  window.until([&] { return window.snapshot().racing(); });
  window.press(ImGuiKey_LeftArrow);
  window.until([&] { return window.panel().heart().view.stage == heart::Stage::tissue; });
  EXPECT_FALSE(window.snapshot().racing());
}

TEST(HeartFaults, AFailedGpuAllocationLeavesTheRunGoing) {
  SKIP_WITHOUT_GPU();
  HeartWindow window;
  window.panel().heart().link.post([](Lab&) { const Memory too_much(Place::gpu, 2 * gpu::device().memory); });
  window.await_notice("out of memory");
  window.run_until(window.time() + 20);
  EXPECT_EQ(window.lane().setup.kernel, "v5");
}

void run_a_kernel_that_writes_out_of_bounds() {
  HeartWindow window;
  improve::Record record = improve::built_in_record();
  record.card = gpu::device().name;
  const auto last_line = static_cast<int>(improve::lines_of(record.subject).size());
  record.winner->specimen = {improve::starting_switches(), {{last_line, false, "f.e_next[1LL << 40] = 0;"}}};
  improve::shelve_winner(record);
  window.click("Kernel");
  window.click("evolved");
  window.await_notice("on the CPU");
  window.until([&] { return window.lane().setup.kernel == "cpu" && window.time() > 20; });

  // The GPU stays broken, and whatever asks for it is told so.
  window.click("v3");
  window.settle();
  window.run_until(window.time() + 20);
  for (int panel = 0; panel < 4; ++panel) {
    window.press(ImGuiMod_Ctrl | ImGuiKey_Tab);
    window.frames(5);
  }
  window.click("Heart");
  window.run_until(window.time() + 20);
  std::fprintf(stderr, "running on %s\n", window.lane().setup.kernel.c_str());
}

// In a process of its own, since a CUDA error lasts as long as the process.
TEST(HeartFaultsDeathTest, ACudaErrorMovesTheRunToTheCpu) {
  SKIP_WITHOUT_GPU();
  SKIP_WITHOUT_NVRTC();
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT((run_a_kernel_that_writes_out_of_bounds(), std::exit(0)), testing::ExitedWithCode(0), "running on cpu");
}

}  // namespace
}  // namespace rotor::app
