#include "support/files.hpp"
#include "tests/app/lectures/lecture.hpp"

namespace rotor::test {
namespace {
using namespace cardiac;

void choose_kernel(Lecture& lecture, const KernelInfo& kernel) {
  if (kernel.is_emulated()) {
    lecture.click(kernel.emulates + "##emulated");
    const long long steps = lecture.lane().run_state.steps;
    lecture.until([&] { return lecture.lane().setup.kernel == kernel.name && lecture.lane().run_state.steps > steps; });
    EXPECT_EQ(lecture.lane().cells_per_second(), 0);
    return;
  }
  lecture.click(kernel.name);
  if (!kernel.unavailable_reason().empty()) return;
  lecture.until([&] {
    const auto& marks = lecture.panel().speed().marks();
    return lecture.lane().setup.kernel == kernel.name && !marks.empty() && marks.back().label == kernel.name;
  });
  EXPECT_EQ(lecture.lane().layout.resources.has_value(), kernel.backend == &gpu_backend());
  lecture.frames(kernel.backend == &gpu_backend() ? 40 : 3);
}

void measure(Lecture& lecture, const std::string& stage) {
  lecture.click(stage);
  lecture.press(ImGuiKey_Enter);
  lecture.until([&] { return !lecture.panel().measurements().running(); });
  lecture.frames(3);
}

TEST(Lectures, KernelSpeed) {
  const bool gpu = gpu::device().available();
  Lecture lecture("kernels");
  lecture.hurry_until(100);
  lecture.click("Kernel");
  lecture.click(gpu ? "2048" : "512");
  lecture.press(ImGuiKey_F);
  lecture.press(ImGuiMod_Shift | ImGuiKey_B);
  for (const KernelInfo& kernel : offered_kernels()) {
    if (!kernel.is_a_users()) choose_kernel(lecture, kernel);  // an earlier test may have left some in the table
  }
  if (gpu) choose_kernel(lecture, find_kernel("v5"));
  if (lecture.lane().kernel().is_emulated()) {
    choose_kernel(lecture, find_kernel("v4-emulated"));
    lecture.click("A launch for ghost cells");
    lecture.until([&] { return lecture.lane().layout.sources.back() == "mirror_edges.cuh"; });
    lecture.look("emulated");
    lecture.click("Source");
    lecture.look("emulated-source");
    lecture.click("Tissue##stage");
    lecture.click("A launch for ghost cells");
    choose_kernel(lecture, find_kernel("cpu"));
    lecture.click("v5");
  }
  EXPECT_EQ(lecture.lane().setup.kernel, gpu ? "v5" : "cpu") << "a greyed-out version must not be chosen";
  lecture.look_with_and_without_controls("versions");
  lecture.click("Source");
  EXPECT_TRUE(lecture.shows(gpu ? "v5_row.cuh" : "cpu_strip.hpp"));
  lecture.look("source");
  if (gpu) {
    lecture.click("Tissue##stage");
    choose_kernel(lecture, find_kernel("v1"));
    lecture.scroll(lecture.point_in(tissue, {0.5F, 0.5F}), 10);
    lecture.look("blocks");
    lecture.press(ImGuiKey_0);
    choose_kernel(lecture, find_kernel("strips"));
    lecture.look("strips");
    choose_kernel(lecture, find_kernel("v5"));
  }

  lecture.press(ImGuiMod_Shift | ImGuiKey_B);
  lecture.click("Race");
  lecture.until([&] { return lecture.snapshot().racing() && lecture.snapshot().lanes[0].race_seconds > 0.2; });
  EXPECT_TRUE(lecture.shows("Tissue##rival"));
  lecture.look_with_and_without_controls("race");

  measure(lecture, "Speed-ups");
  EXPECT_EQ(lecture.panel().measurements().versions()->results().results.size(), gpu ? 8 : 2);
  lecture.look_with_and_without_controls("speed-ups");
  lecture.click("Roofline");
  lecture.look("roofline");
  lecture.resize({1920, 1080});
  lecture.click("Save CSV");
  lecture.click("Save chart");
  lecture.await_notice("roofline.svg");
  EXPECT_THAT(read_file(lecture.exported().at(1), 10'000), testing::HasSubstr("\nserial,f32,"));
  EXPECT_GT(read_png(lecture.exported().at(2)).width, 900);

  measure(lecture, "Block sweep");
  const std::vector<BenchResult> swept = lecture.panel().measurements().shapes()->results().results;
  const cardiac::Setup best = std::ranges::min(swept, {}, &BenchResult::seconds_per_step).what.setup;
  lecture.until([&] { return lecture.lane().setup.options == best.options; });
  lecture.look("sweep");

  lecture.click("Measure");
  lecture.click("Cancel");
  lecture.until([&] { return !lecture.panel().measurements().running(); });
  const BenchmarkJob::Results cut_short = lecture.panel().measurements().shapes()->results();
  EXPECT_TRUE(cut_short.cancelled);
  EXPECT_LT(cut_short.results.size(), cut_short.cases.size());
  lecture.frames(3);
  EXPECT_EQ(lecture.lane().setup.options, best.options) << "half a sweep must not be applied";
  lecture.run_until(lecture.time() + 0.5);
}

}  // namespace
}  // namespace rotor::test
