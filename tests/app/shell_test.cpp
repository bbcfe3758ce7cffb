#include "app/ui/theme.hpp"
#include "support/files.hpp"
#include "tests/app/window_driver.hpp"

namespace rotor::app {
namespace {
using test::WindowDriver;
using testing::HasSubstr;
using testing::IsEmpty;

TEST(Shell, ThemeAndSizeShowAtOnceAndAreSaved) {
  WindowDriver window;
  const float height = window.rect_of("Reset").size().y;
  EXPECT_LT(window.picture().at(2, 2)[0], 40);
  window.click("Light");
  window.click("A+");
  window.frames(2);
  EXPECT_GT(window.picture().at(2, 2)[0], 200);
  EXPECT_GT(window.rect_of("Reset").size().y, height);
  EXPECT_EQ(load_settings().settings, window.application().services().settings);
  EXPECT_FALSE(load_settings().settings.dark);
}

TEST(Shell, SettingsOfVersion1StillApply) {
  WindowDriver window(
      {.settings_file =
           "\xEF\xBB\xBF{\"version\": 1, \"dark\": false,\r\n \"ui_size\": 1.2, \"colour_map\": \"Ice\"}"});
  const Settings& settings = window.application().services().settings;
  EXPECT_FALSE(settings.dark);
  EXPECT_EQ(settings.ui_size, 1.2);
  EXPECT_EQ(settings.colour_map, "Ice");
}

TEST(Shell, DamagedSettingsAreSetAsideAndNeverStopTheStart) {
  for (const std::string damaged : {"{\"version\": 1, \"da", R"({"version": 1, "dark": "no"})", "[1]"}) {
    WindowDriver window({.settings_file = damaged});
    window.await_notice("settings could not be read");
    EXPECT_TRUE(window.application().services().settings.dark);
    EXPECT_EQ(read_file(settings_path().string() + ".unread-1", 100), damaged);
  }
}

TEST(Shell, PresentingHidesTheControlsAndEnlargesTheTissue) {
  WindowDriver window;
  const float before = window.rect_of("Tissue##picture").size().x;
  window.press(ImGuiKey_F11);
  window.frames(5);
  EXPECT_FALSE(window.shows("Reset"));
  EXPECT_GT(window.rect_of("Tissue##picture").size().x, before);
  window.snap("presenting");
  window.press(ImGuiKey_Escape);
  EXPECT_TRUE(window.shows("Reset"));
}

TEST(Shell, NothingIsClippedFrom720pTo2160p) {
  for (const WindowSize size : {WindowSize{1280, 720}, {1920, 1080}, {3840, 2160}}) {
    WindowDriver window({.size = size, .scenario = "defibrillation"});
    window.press(ImGuiKey_Space);
    EXPECT_GE(ui::px(ui::body_text), window.application().window().size().y / 52);
    for (const std::string page : {"tissue", "model", "kernel", "export"}) {
      EXPECT_THAT(window.clipped_widgets(), IsEmpty()) << page << " at " << size.height;
      window.snap(page + "-" + std::to_string(size.height));
      window.press(ImGuiKey_Tab);
    }
    window.press(ImGuiKey_F1);
    EXPECT_TRUE(window.shows("Help: panel"));
    EXPECT_THAT(window.clipped_widgets(), IsEmpty());
    window.snap("help-" + std::to_string(size.height));
  }
}

TEST(Shell, DrawsNothingWhilePausedAndWakesForAKey) {
  WindowDriver window;
  window.press(ImGuiKey_Space);
  int idle_turns = 0;
  for (int turn = 0; turn < 2000 && idle_turns < 3; ++turn)
    idle_turns = window.application().turn() ? 0 : idle_turns + 1;
  EXPECT_EQ(idle_turns, 3);
  window.press_within_frame(ImGuiKey_Space);
  Window::wake();
  EXPECT_TRUE(window.application().turn());
  EXPECT_TRUE(window.application().panel().animating());
}

TEST(Shell, TabTurnsThePageAndNeverLandsInAField) {
  WindowDriver window;
  window.click("Kernel");
  for (int page = 0; page < 5; ++page) window.press(ImGuiKey_Tab);
  window.frames(2);
  EXPECT_TRUE(window.shows("Export folder"));
  EXPECT_FALSE(ImGui::GetIO().WantTextInput);
}

TEST(Shell, AChordCountsThoughCtrlIsLetGoInTheSameFrame) {
  WindowDriver window;
  ImGui::GetIO().AddKeyEvent(ImGuiMod_Ctrl, true);
  window.frames(1);
  window.press_within_frame(ImGuiMod_Ctrl | ImGuiKey_Tab);
  ImGui::GetIO().AddKeyEvent(ImGuiKey_Tab, true);
  ImGui::GetIO().AddKeyEvent(ImGuiMod_Ctrl, false);
  window.frames(1);
  EXPECT_EQ(window.application().panel().name(), "membrane");
}

TEST(Shell, EveryPanelHasTheSameButtonsToGoThroughARun) {
  WindowDriver window({.size = {1024, 768}});
  window.press(ImGuiKey_Space);
  for (const char* panel : {"Heart", "Membranes", "Evolution", "Dataflow"}) {
    window.click(panel);
    window.until([&] { return window.shows("Play"); });
    EXPECT_LT(window.rect_of("Reset").min.x, window.rect_of("Back").min.x) << panel;
    EXPECT_LT(window.rect_of("Play").min.x, window.rect_of("Step").min.x) << panel;
    EXPECT_THAT(window.clipped_widgets(), IsEmpty()) << panel;
    window.snap(std::string(panel) + "-768");
  }
}

TEST(Shell, SurvivesATinyWindow) {
  WindowDriver window({.size = {64, 64}});
  for (int page = 0; page < 4; ++page) window.press(ImGuiKey_Tab);
  for (int stage = 0; stage < 7; ++stage) window.press(ImGuiKey_G);
  EXPECT_THAT(window.application().services().notices.current(), IsEmpty());
}

TEST(Shell, AWrongFileIsRefusedByName) {
  WindowDriver window;
  window.drop(window.home().write("100%s.docx", "x"));
  EXPECT_THAT(window.await_notice("100%s.docx"), HasSubstr(".toml"));
}

}  // namespace
}  // namespace rotor::app
