#include "support/host.hpp"
#include "tests/app/heart/heart_window.hpp"

namespace rotor::test {
namespace {
namespace fs = std::filesystem;
using testing::HasSubstr;

TEST(Fields, NumbersAreDecimalAndACommaIsRefusedByName) {
  HeartWindow window;
  window.pause();
  window.click("Kernel");
  window.type("Grid size", "0100");
  window.until([&] { return window.lane().scenario().n == 100; });
  window.type("Grid size", "1,024");
  EXPECT_THAT(window.await_notice("comma"), HasSubstr("Grid size: '1,024'"));
  window.type("Grid size", "64.5");
  EXPECT_THAT(window.await_notice("64.5"), HasSubstr("whole"));
  window.settle();
  EXPECT_EQ(window.lane().scenario().n, 100);
}

TEST(Fields, ANumberCountsWhenThePointerLeavesItToo) {
  HeartWindow window;
  window.click("Kernel");
  window.click("Grid size");
  ImGui::GetIO().AddInputCharactersUTF8("77");
  window.frames(2);
  window.click("Pause");
  window.until([&] { return window.lane().scenario().n == 77; });
}

class HomeFolder : public testing::Test {
 protected:
  HomeFolder() { setenv("HOME", window.home().path().c_str(), 1); }
  ~HomeFolder() override { setenv("HOME", real_home.c_str(), 1); }

  fs::path real_home = folder_from("HOME", "");
  HeartWindow window;
};

TEST_F(HomeFolder, OpenTakesAPathWithNoClick) {
  window.home().write("quiet.toml", quiet_toml);
  window.press(ImGuiMod_Ctrl | ImGuiKey_O);
  window.frames(3);
  ASSERT_TRUE(ImGui::GetIO().WantTextInput);
  window.type_here("~");
  window.frames(3);
  EXPECT_TRUE(window.shows("quiet.toml"));
  ASSERT_TRUE(ImGui::GetIO().WantTextInput);
  window.type_here("~/quiet.toml");
  window.until([&] { return window.lane().scenario().title == "Quiet"; });

  window.press(ImGuiMod_Ctrl | ImGuiKey_O);
  window.frames(3);
  window.press(ImGuiKey_Escape);
  EXPECT_FALSE(window.shows("Cancel##open"));
}

TEST_F(HomeFolder, ExportsGoThere) {
  window.click("Export");
  window.type("Export folder", "~/slides");
  window.click("Save scenario");
  window.click("Save##prompt");
  window.await_notice("Saved");
  EXPECT_TRUE(fs::exists(window.home().path() / "slides/stable-spiral.toml"));
}

TEST(Fields, TypingDuringARecordingMakesNoFolders) {
  HeartWindow window;
  window.click("Export");
  window.click("Record PNGs");
  window.until([&] { return window.panel().exporter().recorded_frames() > 0; });
  const int frames = window.panel().exporter().recorded_frames();
  window.click("Export folder");
  ImGui::GetIO().AddInputCharactersUTF8((window.home().path() / "other").c_str());
  window.until([&] { return window.panel().exporter().recorded_frames() > frames + 8; });
  window.click("Stop recording");
  window.await_notice("frames in");
  EXPECT_FALSE(fs::exists(window.home().path() / "other"));
}

}  // namespace
}  // namespace rotor::test
