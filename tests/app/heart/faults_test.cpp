#include <cstring>

#include "sim/improve/record_file.hpp"
#include "sim/improve/saved_kernel.hpp"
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
  window.panel().heart().client.post([](Session&) { const Memory too_much(gpu_backend(), 2 * gpu::device().memory); });
  window.await_notice("out of memory");
  window.run_until(window.time() + 20);
  EXPECT_EQ(window.lane().setup.kernel, "v5");
}

TEST(HeartFaults, ACudaErrorMovesTheRunToTheCpu) {
  SKIP_WITHOUT_GPU();
  SKIP_WITHOUT_NVRTC();
  HeartWindow window;
  window.run_until(20);
  // A saved kernel whose every launch fails, as it allows fewer threads than its block has.
  improve::Record record = improve::built_in_record();
  record.card = gpu::device().name;
  record.subject.replace(record.subject.find("LAUNCH_BOUNDS"), std::strlen("LAUNCH_BOUNDS"), "__launch_bounds__(32)");
  record.winner->variant = {improve::starting_switches()};
  improve::save_winner(record);
  window.click("Kernel");
  window.click("evolved");
  window.await_notice("It goes on on the CPU");
  window.until([&] { return window.lane().setup.kernel == "cpu"; });
  EXPECT_GE(window.time(), 20);
  window.run_until(window.time() + 20);
}

}  // namespace
}  // namespace rotor::app
