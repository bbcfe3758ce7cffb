#include "app/figure.hpp"
#include "render/video.hpp"
#include "support/files.hpp"
#include "tests/app/command.hpp"
#include "tests/app/heart/heart_window.hpp"

namespace rotor::test {
namespace {
using testing::HasSubstr;

std::string exported_text(WindowDriver& window, const std::string& name) {
  const std::filesystem::path file = window.application().services().settings.export_folder + "/" + name;
  window.until([&] { return exists(file); });
  if (const char* folder = std::getenv("ROTOR_TEST_PICTURES"))
    replace_file(folder + ("/" + name), read_file(file, 1 << 26));
  return read_file(file, 1 << 26);
}

// The share of a strip's picture that is excited.
double bright_share(const render::Image& strip, int picture) {
  constexpr int side = render::PictureStrip::picture_side;
  int bright = 0;
  for (int y = 120; y < 100 + side - 20; ++y) {
    for (int x = 40; x < side; ++x) bright += strip.at(picture * (side + 24) + x, y)[0] > 128 ? 1 : 0;
  }
  return static_cast<double>(bright) / (side * side);
}

TEST(StopAt, PausesWithinAStepAndGoesBackToo) {
  HeartWindow window;
  window.click("As fast as it goes");
  window.pause();
  const double ahead = std::ceil(window.time()) + 25;
  window.type("Stop at", fmt::to_string(ahead));
  window.click("Play");
  window.until([&] { return window.time() >= ahead && !window.snapshot().running; });
  EXPECT_LT(window.time(), ahead + window.lane().run_state.dt());
  const std::string bits = window.field().packed();
  window.type("Stop at", "3.5");
  window.settle();
  EXPECT_NEAR(window.time(), 3.5, window.lane().run_state.dt());
  window.type("Stop at", fmt::to_string(ahead));
  window.click("Play");
  window.until([&] { return window.time() >= ahead && !window.snapshot().running; });
  EXPECT_TRUE(window.field().packed() == bits);
  window.type("Stop at", "soon");
  window.await_notice("Stop at: ");
}

TEST(Strip, IsTheSameFromTheWindowAndTheCommandLineAndLeavesTheRun) {
  const ScratchFolder folder;
  const std::string file = folder.path() / "strip.png";
  ASSERT_EQ(rotor({"sim", "--scenario", "stable", "--figure", file, "--times", "120,0,10"}).status, 0);
  const render::Image printed = read_png(file);

  HeartWindow window;
  window.run_until(20);
  window.pause();
  const std::string bits = window.field().packed();
  window.click("Export");
  window.click("Save a strip…");
  window.frames(2);
  window.type_here("0, x");
  EXPECT_TRUE(window.shows("Save##prompt"));
  window.snap("strip-prompt");
  window.type("Times, past or to come", "120 0, 10");
  exported_text(window, "stable-spiral-strip.png");
  const render::Image saved = read_png(window.exported().at(0));
  ASSERT_EQ(saved.width, printed.width);
  for (int picture = 0; picture < 3; ++picture)
    EXPECT_NEAR(bright_share(saved, picture), bright_share(printed, picture), 0.01);
  EXPECT_GT(std::abs(bright_share(saved, 0) - bright_share(saved, 1)), 0.05);
  EXPECT_TRUE(window.field().packed() == bits);
}

TEST(Strip, RefusesBadTimesBeforeItRuns) {
  EXPECT_THAT(refusal([] { app::parse_times("1,2,3,4,5,6,7,8,9,10,11,12,13"); }), HasSubstr("1 to 12"));
  EXPECT_THAT(refusal([] { app::parse_times("-1"); }), HasSubstr("from 0"));
  const ScratchFolder folder;
  const std::string file = folder.path() / "strip.png";
  EXPECT_THAT(rotor({"sim", "-t", "5", "--figure", file, "--times", "6"}).err, HasSubstr("within the run"));
  EXPECT_EQ(rotor({"sim", "--figure", file}).status, 2);
  EXPECT_EQ(folder.count_entries(), 0);
  EXPECT_EQ(rotor({"sim", "-n", "9", "-t", "1", "--fi", "E", "--vtk", folder.path() / "a.vti"}).status, 0)
      << "--fi is still --field";
}

TEST(Charts, SaveAsPixelsShapesAndData) {
  HeartWindow window({.size = {1920, 1080}});
  window.run_until(30);
  window.pause();
  window.move_to(window.point_in("Phase plane", {0.5F, 0.5F}));
  window.click("Save##chart");
  const std::string svg = exported_text(window, "phase-plane.svg");
  EXPECT_THAT(svg, testing::AllOf(HasSubstr(">Phase plane: R against E</text>"), HasSubstr("<path fill=\"#5cb8ff\""),
                                  testing::Not(HasSubstr("Save")), testing::Not(HasSubstr("<image")),
                                  testing::EndsWith("</svg>\n")));
  EXPECT_THAT(exported_text(window, "phase-plane.csv"), testing::StartsWith("time,ecg,tips,probe1_e"));
  ASSERT_EQ(window.exported().size(), 3);
  exported_text(window, "phase-plane.png");
  EXPECT_GT(read_png(window.exported()[1]).width, 400);
}

TEST(Charts, EveryPanelHasThem) {
  HeartWindow window({.size = {1920, 1080}, .scenario = "alternans"});
  const auto save = [&](const std::string& name, const std::string& header, const std::string& words) {
    window.frames(3);
    window.press(ImGuiMod_Ctrl | ImGuiKey_E);
    EXPECT_THAT(exported_text(window, name + ".csv"), testing::StartsWith(header));
    EXPECT_THAT(exported_text(window, name + ".svg"), HasSubstr(words));
  };
  window.press(ImGuiKey_A);
  window.run_until(500);
  save("space-time", "time,distance,potential\n", "<image");
  window.click("Kernel");
  window.click("Cards");
  save("cards", "hardware,origin,kernel", ">v5</text>");
  window.click("Evolution");
  window.click("Built-in search");
  window.press(ImGuiKey_End);
  save("evolution-speeds", "generation,kind,cells_per_second\n0,best,", "rotate(-90)");
  window.click("Dataflow");
  window.until([&] { return window.shows("Timeline"); });
  save("timeline", "lane,name,start_seconds", "Copies to");
  window.click("Membranes");
  window.until([&] { return window.shows("Membrane"); });
  window.click("Membrane");
  save("counts", "step,membranes,objects\n0,", ">Objects</text>");
}

TEST(HeartExport, AClipIsAWholeGif) {
  if (!render::Video::ffmpeg_installed()) GTEST_SKIP() << "needs ffmpeg";
  HeartWindow window;
  window.click("Export");
  window.snap("export-page");
  window.click("Record GIF");
  window.until([&] { return window.panel().exporter().recorded_frames() >= 4; });
  window.click("Stop recording");
  window.await_notice(".gif");
  EXPECT_THAT(read_file(window.exported().at(0), 1 << 24),
              testing::AllOf(testing::StartsWith("GIF89a"), HasSubstr("NETSCAPE2.0")));
}

}  // namespace
}  // namespace rotor::test
