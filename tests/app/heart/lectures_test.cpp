#include "support/files.hpp"
#include "tests/app/heart/heart_window.hpp"

// The two lectures of docs/, given as a script.
namespace rotor::test {
namespace {
using namespace cardiac;
using testing::IsEmpty;

// Fast, yet slow enough for the traces.
void hurry_until(HeartWindow& window, double time) {
  window.panel().heart().link.post([](Lab& lab) { lab.set_pace(250); });
  window.run_until(time);
}

void choose_scenario(HeartWindow& window, const std::string& title) {
  window.click(title);
  window.until([&] { return window.lane().scenario().title == title; });
}

TEST(Lectures, Physiology) {
  HeartWindow window({.size = {1920, 1080}, .scenario = "paced"});
  hurry_until(window, 300);
  EXPECT_EQ(window.lane().survey.tip_count, 0);
  window.snap("physiology-1-beat");

  choose_scenario(window, "Early beat");
  hurry_until(window, 200);
  window.click("Phase");
  window.click("Light");
  EXPECT_GE(window.lane().survey.tip_count, 1);
  window.snap("physiology-2-early-beat");
  window.click("Dark");
  window.click("Excitation");

  choose_scenario(window, "Breakup");
  hurry_until(window, 780);
  EXPECT_GT(window.lane().survey.tip_count, 10);
  // Tips can be followed only if they move little between frames, however slow those are.
  window.panel().heart().link.post([](Lab& lab) { lab.set_pace(30); });
  window.until([&] { return window.panel().heart().trails.segments().size() > 300; });
  window.snap("physiology-3-breakup");
  window.click("Timeline", {0.35F, 0.5F});
  window.settle();
  EXPECT_EQ(window.lane().survey.tip_count, 1);
  window.snap("physiology-4-rewound");
  window.press(ImGuiKey_D);
  window.click("Run");
  hurry_until(window, window.time() + 120);
  EXPECT_EQ(window.lane().survey.tip_count, 0);

  choose_scenario(window, "Anchored spiral");
  hurry_until(window, 200);
  window.snap("physiology-5-anchored");
  EXPECT_THAT(window.application().services().notices.current(), IsEmpty());
}

void measure(HeartWindow& window, const std::string& stage) {
  window.click(stage);
  window.click("Measure");
  window.until([&] { return !window.panel().measurements().running(); });
  window.frames(3);
}

TEST(Lectures, Kernels) {
  const bool gpu = gpu::device().available();
  HeartWindow window({.size = {1920, 1080}, .scenario = "stable"});
  hurry_until(window, 100);
  window.click("Kernel");
  window.click(gpu ? "2048" : "512");
  window.click("As fast as it goes");
  window.click("Show blocks and halos");
  for (const KernelVersion& kernel : kernel_table()) {
    window.click(kernel.name);
    if (!kernel.unavailable_reason().empty()) continue;
    window.until([&] {
      return window.lane().setup.kernel == kernel.name && !window.panel().speed().marks().empty() &&
             window.panel().speed().marks().back().label == kernel.name;
    });
    EXPECT_EQ(window.lane().anatomy.resources.has_value(), kernel.place == Place::gpu);
    window.frames(gpu ? 40 : 3);
  }
  EXPECT_EQ(window.lane().setup.kernel, gpu ? "v5" : "cpu") << "a greyed-out version must not be chosen";
  window.snap("kernels-1-versions");
  window.click("Source");
  EXPECT_TRUE(window.shows(gpu ? "v5_row.cuh" : "cpu_strip.hpp"));
  window.snap("kernels-2-source");

  window.click("Show blocks and halos");
  window.click("Race");
  window.until([&] { return window.snapshot().racing() && window.snapshot().lanes[0].race_seconds > 0.2; });
  EXPECT_TRUE(window.shows("Tissue##rival"));
  window.snap("kernels-3-race");

  measure(window, "Speed-ups");
  EXPECT_EQ(window.panel().measurements().versions()->progress().results.size(), gpu ? 7 : 2);
  window.snap("kernels-4-speed-ups");
  window.click("Roofline");
  window.snap("kernels-5-roofline");
  window.click("Save CSV");
  window.click("Save chart");
  EXPECT_THAT(read_file(window.exported().at(0), 10'000), testing::HasSubstr("\nserial,f32,"));
  EXPECT_GT(read_png(window.exported().at(1)).width, 900);

  measure(window, "Block sweep");
  const std::vector<BenchResult> swept = window.panel().measurements().shapes()->progress().results;
  const cardiac::Setup best = std::ranges::min(swept, {}, &BenchResult::seconds_per_step).what.setup;
  window.until([&] { return window.lane().setup.block == best.block && window.lane().setup.strip == best.strip; });
  EXPECT_THAT(window.clipped_widgets(), IsEmpty());
  window.snap("kernels-6-sweep");

  window.click("Measure");
  if (window.shows("Cancel")) window.click("Cancel");
  window.until([&] { return !window.panel().measurements().running(); });
  window.run_until(window.time() + 0.5);
}

}  // namespace
}  // namespace rotor::test
