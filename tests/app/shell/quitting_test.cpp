#include "app/shell/settings_merge.hpp"
#include "sim/cardiac/files/state_file.hpp"
#include "tests/app/heart/heart_window.hpp"

namespace rotor::test {
namespace {
namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::vector<std::string> quit(WindowDriver& window) {
  window.press_within_frame(ImGuiMod_Ctrl | ImGuiKey_Q);
  window.application().run();
  return window.application().finish();
}

TEST(Quitting, KeepsEveryExportOfTheLastFrame) {
  HeartWindow window;
  window.click("Export");
  window.click("Record PNGs");
  window.until([&] { return window.panel().exporter().recorded_frames() > 0; });
  window.press_within_frame(ImGuiMod_Ctrl | ImGuiKey_S);
  window.press_within_frame(ImGuiKey_P);
  window.press_within_frame(ImGuiMod_Ctrl | ImGuiKey_Tab);
  EXPECT_THAT(quit(window), IsEmpty());

  std::map<std::string, fs::path> by_extension;
  for (const fs::path& file : window.exported()) by_extension[file.extension()] = file;
  ASSERT_EQ(by_extension.size(), 3);
  EXPECT_TRUE(fs::exists(by_extension.at("") / "00000.png"));
  EXPECT_GT(read_png(by_extension.at(".png")).width, 100);
  EXPECT_EQ(cardiac::read_state(by_extension.at(".rotor")).checkpoint.tissue.n(), 200);
}

TEST(Quitting, ByTheWindowsButtonKeepsASaveThatNoFrameHasSeen) {
  HeartWindow window;
  window.press_within_frame(ImGuiMod_Ctrl | ImGuiKey_S);
  window.application().window().close();
  EXPECT_THAT(window.application().finish(), IsEmpty());
  EXPECT_EQ(window.exported().size(), 1);
}

TEST(Quitting, TellsOfASaveThatFailed) {
  HeartWindow window;
  window.application().services().settings.export_folder = window.home().write("a file", "") / "states";
  window.press_within_frame(ImGuiMod_Ctrl | ImGuiKey_S);
  EXPECT_THAT(quit(window), ElementsAre(HasSubstr("a file/states")));
}

TEST(Settings, AWindowKeepsWhatAnotherHasChanged) {
  WindowDriver window;
  const app::Settings before = app::load_settings().settings;
  app::Settings other = before;
  other.ui_size = 1.3;
  app::save_changes(other, before);
  window.press(ImGuiKey_L);
  EXPECT_FALSE(app::load_settings().settings.dark);
  EXPECT_EQ(app::load_settings().settings.ui_size, 1.3);
}

}  // namespace
}  // namespace rotor::test
