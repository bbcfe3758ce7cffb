#include "app/panels/flow/flow_panel.hpp"
#include "support/files.hpp"
#include "tests/app/lectures/cue_window.hpp"
#include "tests/app/membrane/panel_access.hpp"

namespace rotor::test {
namespace {
using testing::HasSubstr;

const std::string short_talk = R"([[cue]]
scenario = "paced"
n = 100
pace = 100
until = 20
[[cue]]
view = "phase"
[[cue]]
scar = [0.5, 0.2, 0.5, 0.8]
set = { M1 = 0.15 }
until = 30
[[cue]]
panel = "flow"
program = "lesson"
at = 2
)";

TEST(Cues, LookTheSameHoweverTheyAreReached) {
  CueWindow window("cues");
  window.open_cues(short_talk);
  window.until([&] { return !window.snapshot().running; });
  EXPECT_NEAR(window.time(), 20, window.lane().run_state.dt());
  EXPECT_EQ(window.lane().scenario().n, 100);
  window.turn_page();
  EXPECT_EQ(window.panel().heart().view.field, app::heart::Field::phase);
  window.turn_page();
  window.play_out();
  EXPECT_EQ(window.panel().heart().view.field, app::heart::Field::e);
  EXPECT_EQ(window.lane().scenario().parameters.m1, 0.15);
  const double time = window.time();

  window.turn_page(ImGuiKey_PageUp);
  EXPECT_THAT(window.lane().scenario().scars, testing::IsEmpty());
  EXPECT_NEAR(window.time(), 20, window.lane().run_state.dt());
  window.press(ImGuiKey_5);
  window.until([&] { return window.lane().scenario().title == "Breakup"; });
  window.turn_page();
  window.play_out();
  EXPECT_EQ(window.lane().scenario().title, "Normal beat") << "what was started by hand gives way";
  EXPECT_EQ(window.lane().scenario().scars.size(), 1);
  EXPECT_NEAR(window.time(), time, 2 * window.lane().run_state.dt());

  window.turn_page();
  EXPECT_EQ(window.front<app::FlowPanel>().player().steps_done(), 2);
  window.turn_page();
  window.await_notice("last cue");
}

TEST(Cues, ARunDoesNotPassItsStopWhileItIsSetUp) {
  CueWindow window("cues");
  window.open_cues("[[cue]]\nscenario = \"paced\"\nn = 100\nfast = true\nuntil = 1");
  window.until([&] { return !window.snapshot().running; });
  EXPECT_NEAR(window.time(), 1, window.lane().run_state.dt());
}

TEST(Cues, QuickPressesLoseNoStep) {
  CueWindow window("cues");
  window.open_cues(short_talk);
  for (const ImGuiKey key : {ImGuiKey_PageUp, ImGuiKey_PageDown, ImGuiKey_PageDown}) window.press_within_frame(key);
  window.frames(1);
  window.await_cue();
  EXPECT_EQ(window.lane().scenario().n, 100);
  EXPECT_EQ(window.lane().scenario().scars.size(), 1);
  EXPECT_GE(window.time(), 20);
}

TEST(Cues, ABadFileIsRefusedAtItsPlaceAndTheLectureGoesOn) {
  CueWindow window("cues");
  window.open_cues(short_talk);
  for (const auto& [line, complaint] : std::map<std::string, std::string>{
           {"scenario = \"spiral\"", ":3:12: scenario: choose from"},
           {"senario = \"stable\"", ":3:11: the key 'senario'"},
           {"panel = \"hart\"", "there is no panel 'hart'"},
           {"open = \"gone.toml\"", "there is no file"},
           {"kernel = \"v9\"", ":3:10: kernel:"},
           {"n = 2.5", "whole number"},
           {"stimulate = [0.5]", "it takes 2 numbers"},
           {"until = \"soon\"", "a number or \"end\""},
           {"at = 5\nuntil = 2", "must not be before"},
           {"scenario = \"stable\"\nexample = \"planted-bugs\"", "starts something else"},
           {"only = \"tpu\"", "only must be"},
           {"panel = \"membrane\"\nformula = \"x1 &\"", "formula:"}}) {
    const std::filesystem::path file = window.home().write("bad.toml", "version = 1\n[[cue]]\n" + line + "\n");
    EXPECT_THAT(refusal([&] { window.application().open(file); }), HasSubstr(complaint));
  }
  const auto refusal_of = [&](const std::string& text) {
    return refusal([&] { window.application().open(window.home().write("bad.toml", text)); });
  };
  EXPECT_THAT(refusal_of("version = 2\n[[cue]]\n"), HasSubstr("newer Rotor"));
  std::string long_talk = "version = 1\n";
  for (int cue = 0; cue < 501; ++cue) long_talk += "[[cue]]\n";
  EXPECT_THAT(refusal_of(long_talk), HasSubstr("at most 500"));
  EXPECT_EQ(window.lecture().file().title, "Talk");
}

TEST(Cues, AFileAsWindowsSavesItReadsTheSame) {
  CueWindow window("cues");
  window.open_cues(short_talk);
  const std::vector<app::lecture::Cue> clean = window.lecture().file().cues;
  std::string text = "\xEF\xBB\xBFversion = 1\r\n";
  for (const char letter : short_talk) text += letter == '\n' ? "  \r\n\r\n " : std::string(1, letter);
  window.application().open(window.home().write("windows.TOML", text));
  EXPECT_EQ(window.lecture().file().title, "Lecture");
  EXPECT_TRUE(window.lecture().file().cues == clean);
}

TEST(Cues, FollowTheirFile) {
  CueWindow window("cues");
  window.open_cues("[[cue]]\nscenario = \"paced\"\n");
  window.home().write("talk.toml", "version = 1\n[[cue]]\nscenario = \"anchored\"\n");
  window.until([&] { return window.lane().scenario().title == "Anchored spiral"; });
  window.home().write("talk.toml", "version = 1\n[[cue]]\nscenario = \n");
  window.await_notice("talk.toml:3:");
  EXPECT_TRUE(window.lecture().is_open());
}

void add_cue(CueWindow& window, const std::string& caption) {
  const std::size_t before = window.lecture().file().cues.size();
  window.press(ImGuiMod_Ctrl | ImGuiKey_K);
  window.frames(2);
  window.type_here(caption);
  window.until([&] { return window.lecture().file().cues.size() > before; });
}

TEST(Cues, AreMadeFromWhatIsOnTheScreen) {
  CueWindow window("cues");
  window.run_until(5);
  window.pause();
  window.press(ImGuiKey_V);
  const double first_time = window.time();
  add_cue(window, "Say \"%s\" {}");
  window.press(ImGuiKey_S);
  window.click(tissue, {0.2F, 0.2F});
  const std::string scarred = window.field().packed();
  add_cue(window, "A scar");
  window.click("Membranes");
  idle_system(window);
  window.press(ImGuiKey_End);
  idle_system(window);
  window.press(ImGuiKey_2);
  add_cue(window, "A formula");
  window.click("Evolution");
  add_cue(window, "A search");
  window.click("Dataflow");
  window.press(ImGuiKey_3);
  window.until([&] { return !window.application().panel().animating(); });
  add_cue(window, "Cholesky");

  const std::filesystem::path file = window.application().services().settings.export_folder + "/my-lecture.toml";
  EXPECT_THAT(read_file(file, 10'000), HasSubstr("scenario = \"stable\"\nview = \"recovery\"\nat = "));
  window.press(ImGuiKey_1);
  window.drop(file);
  window.await_cue();
  EXPECT_EQ(window.cue().caption, "Say \"%s\" {}");
  EXPECT_NEAR(window.time(), first_time, 1.1 * window.lane().run_state.dt());
  EXPECT_THAT(window.lane().scenario().scars, testing::IsEmpty());
  window.turn_page();
  EXPECT_TRUE(window.field().packed() == scarred);
  window.turn_page();
  EXPECT_TRUE(controller_of(window).snapshot()->answer.has_value());
  window.turn_page();
  window.turn_page();
  EXPECT_EQ(window.front<app::FlowPanel>().player().trace()->program, "cholesky");
  window.look("made");
}

TEST(Cues, AddingOneKeepsTheFilesComments) {
  CueWindow window("cues");
  const std::filesystem::path file = window.open_cues("# Mine\n[[cue]]\nscenario = \"paced\" # and no line end");
  add_cue(window, "More");
  EXPECT_THAT(read_file(file, 10'000), testing::AllOf(HasSubstr("# Mine\n"), HasSubstr("# and no line end\n[[cue]]")));
}

TEST(Clicker, PresentsBlanksAndResumes) {
  HeartWindow window;
  window.run_until(30);
  window.press(ImGuiKey_PageUp);
  window.settle();
  EXPECT_FALSE(window.snapshot().running);
  window.until([&] {
    window.press(ImGuiKey_PageDown);
    window.until([&] { return window.panel().heart().client.has_seen_commands(); });
    return window.snapshot().running;
  });

  for (const ImGuiKey key : {ImGuiKey_B, ImGuiKey_Period}) {
    window.press(key);
    EXPECT_THAT(window.picture().pixels, testing::Each(render::Rgb{}));
    window.press(ImGuiKey_1);
    EXPECT_TRUE(window.shows(tissue));
  }
  window.run_until(window.time() + 1);
  EXPECT_EQ(window.lane().scenario().title, "Stable spiral") << "the key that ends the blank does no more";
  window.press(ImGuiKey_F5);
  EXPECT_TRUE(window.application().services().presenting);
}

}  // namespace
}  // namespace rotor::test
