#include <imgui_internal.h>

#include "app/shell/shortcuts.hpp"
#include "tests/app/heart/heart_window.hpp"

namespace rotor::app {
namespace {
using test::WindowDriver;

constexpr ImGuiKeyChord ctrl = ImGuiMod_Ctrl, shift = ImGuiMod_Shift;

// The name of the shortcut that a press runs.
std::string meaning_of(const KeyPress& press) {
  std::string ran;
  std::vector<Shortcut> shortcuts;
  const auto add = [&](ImGuiKeyChord chord, const char* name) {
    shortcuts.push_back({chord, "", "", [&ran, name] { ran += name; }});
  };
  add(ImGuiKey_1, "1");
  add(ImGuiKey_4, "4");
  add(ImGuiKey_6, "6");
  add(ImGuiKey_7, "7");
  add(ImGuiKey_8, "8");
  add(shift | ImGuiKey_1, "Shift+1");
  add(ctrl | ImGuiKey_4, "Ctrl+4");
  add(ImGuiKey_M, "M");
  add(shift | ImGuiKey_M, "Shift+M");
  add(ctrl | ImGuiKey_Q, "Ctrl+Q");
  add(ImGuiKey_LeftBracket, "[");
  add(ImGuiKey_RightBracket, "]");
  add(shift | ImGuiKey_Slash, "?");
  add(ctrl | ImGuiKey_Equal, "Ctrl +");
  add(ctrl | ImGuiKey_Minus, "Ctrl -");
  add(ImGuiKey_Enter, "Enter");
  add(ImGuiKey_LeftArrow, "Left");
  run_shortcuts(press, shortcuts);
  return ran;
}

TEST(Keys, OnAUsKeyboard) {
  EXPECT_EQ(meaning_of({ImGuiKey_1, 0, "1", '1'}), "1");
  EXPECT_EQ(meaning_of({ImGuiKey_1, shift, "1", '!'}), "Shift+1");
  EXPECT_EQ(meaning_of({ImGuiKey_Equal, ctrl, "=", '='}), "Ctrl +");
  EXPECT_EQ(meaning_of({ImGuiKey_Equal, ctrl | shift, "=", '+'}), "Ctrl +");
  EXPECT_EQ(meaning_of({ImGuiKey_M, 0, "m", 'M'}), "M") << "Caps Lock";
  EXPECT_EQ(meaning_of({ImGuiKey_M, shift, "m", 'M'}), "Shift+M");
  EXPECT_EQ(meaning_of({.position = ImGuiKey_M, .label = "m", .typed = 'm', .repeated = true}), "");
}

TEST(Keys, OnAFrenchKeyboard) {
  EXPECT_EQ(meaning_of({ImGuiKey_1, shift, "&", '1'}), "1");
  EXPECT_EQ(meaning_of({ImGuiKey_1, 0, "&", '&'}), "1");
  EXPECT_EQ(meaning_of({ImGuiKey_4, 0, "'", '\''}), "4");
  EXPECT_EQ(meaning_of({ImGuiKey_4, ctrl | shift, "'"}), "Ctrl+4");
  EXPECT_EQ(meaning_of({ImGuiKey_6, 0, "-", '-'}), "6");
  EXPECT_EQ(meaning_of({ImGuiKey_6, ctrl, "-", '-'}), "Ctrl -");
  EXPECT_EQ(meaning_of({ImGuiKey_7, 0, "è", U'è'}), "7");
  EXPECT_EQ(meaning_of({ImGuiKey_A, ctrl, "q"}), "Ctrl+Q");
  EXPECT_EQ(meaning_of({ImGuiKey_M, 0, ",", ','}), "");
  EXPECT_EQ(meaning_of({ImGuiKey_M, shift, ",", '?'}), "?");
}

TEST(Keys, OnAGermanKeyboard) {
  EXPECT_EQ(meaning_of({ImGuiKey_RightBracket, ctrl, "+", '+'}), "Ctrl +");
  EXPECT_EQ(meaning_of({ImGuiKey_RightBracket, 0, "+", '+'}), "");
  EXPECT_EQ(meaning_of({ImGuiKey_Slash, ctrl, "-", '-'}), "Ctrl -");
  EXPECT_EQ(meaning_of({ImGuiKey_8, 0, "8", '['}), "[") << "AltGr";
  EXPECT_EQ(meaning_of({ImGuiKey_7, 0, "7", '{'}), "") << "AltGr";
}

TEST(Keys, WithNoLatinLettersTheyGoByPosition) {
  EXPECT_EQ(meaning_of({ImGuiKey_M, 0, "ь", U'ь'}), "M");
  EXPECT_EQ(meaning_of({ImGuiKey_Q, ctrl, "й", U'й'}), "Ctrl+Q");
}

TEST(Keys, OnTheKeypad) {
  EXPECT_EQ(meaning_of({ImGuiKey_Keypad4, 0, "", '4'}), "4");
  EXPECT_EQ(meaning_of({ImGuiKey_Keypad4}), "Left") << "Num Lock off";
  EXPECT_EQ(meaning_of({ImGuiKey_KeypadAdd, ctrl, "+", '+'}), "Ctrl +");
  EXPECT_EQ(meaning_of({ImGuiKey_KeypadSubtract, ctrl}), "Ctrl -");
  EXPECT_EQ(meaning_of({ImGuiKey_KeypadEnter}), "Enter");
}

bool shows_tooltip() {
  return std::ranges::any_of(GImGui->Windows, [](const ImGuiWindow* window) {
    return window->Active && (window->Flags & ImGuiWindowFlags_Tooltip) != 0;
  });
}

TEST(Keys, HideTooltipsUntilThePointerMoves) {
  WindowDriver window;
  window.move_to(window.rect_of("Reset").centre());
  window.until(shows_tooltip);
  window.press(ImGuiKey_V);
  for (const Stopwatch waited; waited.seconds() < 0.5; window.frames(1)) ASSERT_FALSE(shows_tooltip());
  window.move_to(window.rect_of("Back").centre());
  window.until(shows_tooltip);
}

TEST(Keys, TheToolIsNamedWhilePresenting) {
  WindowDriver window({.size = {1920, 1080}});
  EXPECT_FALSE(window.shows("Tool: Stimulate"));
  window.application().services().presenting = true;
  window.press(ImGuiKey_S);
  EXPECT_TRUE(window.shows("Tool: Scar"));
  window.snap("tool");
}

TEST(Keys, PSavesWhatIsInFront) {
  test::HeartWindow window;
  window.click("Kernel");
  const std::string kernel = window.lane().setup.kernel;
  for (const std::string stage : {"Source", "Race", "Speed-ups"}) {
    window.click(stage);
    window.until([&] { return window.panel().heart().client.snapshot().racing() == (stage == "Race"); });
    window.frames(5);
    window.press(ImGuiKey_P);
  }
  const std::vector<std::filesystem::path> files = window.exported();
  ASSERT_EQ(files.size(), 3);
  EXPECT_EQ(files[0].filename(), "chart.png");
  EXPECT_EQ(files[1].filename(), "race.png");
  EXPECT_EQ(files[2].filename(), "source-" + kernel + ".png");
  EXPECT_GT(test::read_png(files[1]).width, 1.4 * test::read_png(files[1]).height);
  EXPECT_FALSE(window.application().services().presenting);
}

}  // namespace
}  // namespace rotor::app
