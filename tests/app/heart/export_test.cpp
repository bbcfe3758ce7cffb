#include <fmt/format.h>

#include "render/video.hpp"
#include "sim/cardiac/files/scenario_file.hpp"
#include "support/files.hpp"
#include "tests/app/heart/heart_window.hpp"

namespace rotor::test {
namespace {
namespace fs = std::filesystem;
using namespace cardiac;
using testing::HasSubstr;

std::string contents(const fs::path& path) { return read_file(path, 50'000'000); }

double time_noted_in(const fs::path& png) {
  const std::string bytes = contents(png), key = "Simulated time";
  // The checksum that follows the text may look like more digits. The chunk's length ends 4 bytes before its key.
  const std::size_t start = bytes.find(key), length = static_cast<unsigned char>(bytes.at(start - 5));
  return std::stod(bytes.substr(start, length).substr(key.size() + 5));
}

fs::path save_with(HeartWindow& window, const std::string& button) {
  const std::vector<fs::path> before = window.exported();
  window.click(button);
  window.until([&] { return window.exported().size() > before.size(); });
  std::vector<fs::path> added;
  std::ranges::set_difference(window.exported(), before, std::back_inserter(added));
  EXPECT_THAT(window.await_notice(added.at(0).string()), HasSubstr("Saved"));
  return added.at(0);
}

TEST(HeartExport, PicturesShowTheFieldAndCarryItsParameters) {
  HeartWindow window;
  window.run_until(40);
  window.pause();
  window.press(ImGuiKey_P);
  window.await_notice("Saved");
  const render::Image shown = read_png(window.exported().at(0));
  EXPECT_EQ(shown.width, window.rect_of(tissue).size().x);
  const int x = shown.width / 4, y = shown.height / 2;
  EXPECT_THAT(shown.at(x, y), is_colour(window.colour_at(ImVec2(x + 0.5F, y + 0.5F) / shown.width)));

  window.click("Export");
  window.click("A pixel a cell");
  const render::Image with_overlays = read_png(save_with(window, "Save tissue"));
  window.click("With overlays");
  const fs::path plain_file = save_with(window, "Save tissue");
  const render::Image plain = read_png(plain_file);
  ASSERT_EQ(plain.width, 200);
  EXPECT_NE(plain.pixels, with_overlays.pixels);
  const Tissue field = window.field();
  for (int i = 0; i < 200; ++i) {
    ASSERT_THAT(plain.at(i, i / 2), is_colour(colour_of_e(field.grid<float>().e[field.grid<float>().index(i, i / 2)])))
        << i;
  }
  EXPECT_EQ(time_noted_in(plain_file), window.time());
  EXPECT_THAT(contents(plain_file), HasSubstr("M1=0.2 "));
  EXPECT_EQ(read_png(save_with(window, "Save window")).width, 1280);
  EXPECT_EQ(window.exported().size(), 4);
}

TEST(HeartExport, ASequenceHasEveryFrameAtItsInterval) {
  HeartWindow window;
  window.click("Export");
  window.click("As fast as it goes");
  window.click("Record PNGs");
  window.until([&] { return window.panel().exporter().recorded_frames() >= 12; });
  window.click("Stop recording");
  window.await_notice("frames in");
  const fs::path folder = window.exported().at(0);
  for (int frame = 1; frame < 12; ++frame) {
    EXPECT_NEAR(time_noted_in(folder / fmt::format("{:05}.png", frame)) - time_noted_in(folder / "00000.png"),
                frame + 0.026, 0.027);
  }
}

TEST(HeartExport, AFilmIsAWholeMp4) {
  if (!render::Video::ffmpeg_installed()) GTEST_SKIP() << "needs ffmpeg";
  HeartWindow window;
  window.click("Export");
  window.click("Record MP4");
  window.until([&] { return window.panel().exporter().recorded_frames() >= 5; });
  window.click("Stop recording");
  window.await_notice(".mp4");
  ASSERT_EQ(window.exported().size(), 1);
  EXPECT_THAT(contents(window.exported()[0]),
              testing::AllOf(HasSubstr("ftyp"), HasSubstr("moov"), HasSubstr("M1=0.2")));
}

TEST(HeartExport, StateScenarioAndTracesOpenAgain) {
  HeartWindow window;
  window.run_until(10);
  window.click("Scar");
  window.click(tissue, {0.2F, 0.2F});
  window.pause();
  const std::string bits = window.field().packed();
  const double time = window.time();
  window.click("Export");
  const fs::path state = save_with(window, "Save state");
  window.click("Save scenario");
  EXPECT_TRUE(read_scenario_file(save_with(window, "Save##prompt")) == window.lane().scenario());
  const std::string csv = contents(save_with(window, "Save traces"));
  EXPECT_THAT(csv, testing::StartsWith("time,ecg,tips,probe1_e"));
  EXPECT_GT(std::ranges::count(csv, '\n'), 10);

  window.press(ImGuiKey_1);
  window.click("Open");
  window.snap("open");
  window.click(state.filename());
  window.await_notice("Opened");
  window.settle();
  EXPECT_EQ(window.time(), time);
  EXPECT_TRUE(window.field().packed() == bits);
}

TEST(HeartExport, AFolderThatCannotBeWrittenIsReportedAndEndsARecording) {
  HeartWindow window;
  window.click("Export");
  const fs::path blocked = window.home().write("a file", "") / "pictures";
  window.type("Export folder", blocked);
  window.click("Record PNGs");
  EXPECT_THAT(window.await_notice(blocked.string()), HasSubstr("Not a directory"));
  window.until([&] { return window.shows("Record PNGs"); });
  window.run_until(window.time() + 3);
}

}  // namespace
}  // namespace rotor::test
