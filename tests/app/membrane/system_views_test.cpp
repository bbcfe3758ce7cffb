#include "app/ui/theme.hpp"
#include "support/files.hpp"
#include "tests/app/membrane/panel_access.hpp"

// Spiking and probabilistic systems in the Membranes panel.
namespace rotor::app {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;

class SystemViewsTest : public testing::Test {
 protected:
  SystemViewsTest() { click({"Membranes", "Model"}); }
  ~SystemViewsTest() override {
    for (const auto& notice : window.application().services().notices.current())
      EXPECT_FALSE(notice.is_error) << notice.text;
  }

  MembranePanel& panel() { return dynamic_cast<MembranePanel&>(window.application().panel()); }
  const membrane::spiking::Snapshot& neurons() { return *panel().spiking().snapshot(); }
  const membrane::population::Ensemble& ensemble() { return panel().populations().result()->ensemble; }
  double last_mean(std::size_t series) {
    return ensemble().moments.mean(ensemble().index(ensemble().sampled_steps.size() - 1, series));
  }

  void settle() {
    int idle_frames = 0;
    window.until([&] { return (idle_frames = panel().animating() ? 0 : idle_frames + 1) > 2; });
  }
  void click(std::initializer_list<const char*> labels) {
    for (const char* label : labels) {
      window.click(label);
      settle();
    }
  }
  void press(std::initializer_list<ImGuiKeyChord> keys) {
    for (const ImGuiKeyChord key : keys) {
      window.press(key);
      settle();
    }
  }
  void drop(const std::filesystem::path& file) {
    window.drop(file);
    settle();
  }
  void look(const std::string& name) {
    window.move_to({-1, -1});
    EXPECT_THAT(window.clipped_widgets(), IsEmpty()) << name;
    window.snap("membrane-" + name);
  }

  test::WindowDriver window;
};

TEST_F(SystemViewsTest, ShowsAClosedNeuronAndTheOutputTrain) {
  drop("tests/data/membrane/inputs/closed-neuron.pli");
  const auto closed_pixels = [&] { return window.pixels_of(ui::palette().series[3], "Neuron 2"); };
  EXPECT_EQ(closed_pixels(), 0);
  click({"Step"});
  EXPECT_GT(closed_pixels(), 200);
  EXPECT_LT(window.pixels_of(ui::palette().good, "Output 1"), 50) << "its name alone";
  look("closed-neuron");
  click({"To the end"});
  EXPECT_EQ(neurons().outputs.at(0).digits, "001001");
  EXPECT_GT(window.pixels_of(ui::palette().good, "Output 1"), 500);
  press({ImGuiKey_LeftArrow});
  EXPECT_EQ(neurons().step, 5);
  window.click("Speed", {0.99F, 0.5F});
  click({"Reset", "Play"});
  EXPECT_TRUE(neurons().halted);
}

TEST_F(SystemViewsTest, AWebSnapseFileOpensHereFromAnyPanelAndCanBeEdited) {
  window.click("Heart");
  drop("tests/data/membrane/inputs/weighted.json");
  click({"To the end"});
  EXPECT_EQ(neurons().outputs.at(0).digits, "00633");
  look("websnapse");
  click({"Edit", "Model text"});
  window.press(ImGuiMod_Ctrl | ImGuiKey_A);
  ImGui::GetIO().AddInputCharactersUTF8(R"({"neurons": [{"id": "x", "content": 1, "rules": ["a\\to a;0"]}]})");
  window.frames(2);
  click({"Run"});
  EXPECT_EQ(neurons().system->names.at(0), "x");
  EXPECT_TRUE(neurons().halted);
}

TEST_F(SystemViewsTest, ASliderResizesTheSorterAndAnotherExampleForgetsIt) {
  click({"Spiking", "Sorter"});
  press({ImGuiKey_RightBracket, ImGuiKey_End});
  EXPECT_EQ(neurons().step, 11);
  look("sorter-10");
  window.click("Numbers", {0.6F, 0.5F});
  settle();
  click({"To the end", "Neuron grid"});
  EXPECT_EQ(neurons().system->nodes(), 3 * (neurons().step - 1));
  look("sorter-large");
  click({"Adder", "Sorter"});
  EXPECT_EQ(neurons().system->nodes(), 15);
  click({"Formula", "To the end"});
  EXPECT_THAT(panel().status(), HasSubstr("9 membranes"));
}

TEST_F(SystemViewsTest, DrawsAwkwardNetworks) {
  for (const char* main :
       {"@mu = {i} : 1<=i<=30; @marcs = ({i},{i+1}) : 1<=i<30; @ms(1) = a; [a --> a]'{i} : 1<=i<=30;",
        "@mu = {i} : 1<=i<=7; @marcs = ({i},{j}) : 1<=i<=7, 1<=j<=7; @ms(1) = a*(10^15); [a --> a]'1 \"a*\";",
        "@mu = {i} : 1<=i<=20000; @ms({i}) = a*(i%9) : 1<=i<=20000; [a --> a]'3 \"a+\";"}) {
    drop(window.home().write(std::to_string(std::strlen(main)) + ".pli",
                             std::string("@model<spiking_psystems> def main() {") + main + "}"));
    press({ImGuiKey_RightArrow, ImGuiKey_M});
    EXPECT_EQ(neurons().step, 1);
    look("network-" + std::to_string(neurons().system->nodes()));
  }
}

TEST_F(SystemViewsTest, PlotsPopulationsFollowsItsSlidersAndSavesCsv) {
  click({"Ecology", "Wolves"});
  EXPECT_EQ(ensemble().moments.runs(), 200);
  EXPECT_GT(window.pixels_of(ui::palette().series[0], "Plot of population 1"), 300);
  const double willows = last_mean(2);
  window.click("Wolves shot a year", {0.9F, 0.5F});
  settle();
  EXPECT_LT(last_mean(2), willows / 3);
  click({"The file's values"});
  EXPECT_EQ(last_mean(2), willows);
  press({ImGuiKey_M});
  EXPECT_LT(last_mean(2), willows / 2) << "one valley of three";
  press({ImGuiKey_DownArrow, ImGuiKey_R, ImGuiKey_RightArrow, ImGuiKey_C});
  EXPECT_EQ(ensemble().moments.runs(), 20);
  EXPECT_EQ(panel().populations().cycle(), 1);
  ASSERT_EQ(window.exported().size(), 1);
  EXPECT_EQ(read_file(window.exported()[0], 100'000), ensemble().to_csv());
}

TEST_F(SystemViewsTest, FindsThePopulationsAndCycleOfAPlainFileAndSurvivesAMistake) {
  drop("tests/data/membrane/inputs/meadow.pli");
  EXPECT_THAT(ensemble().names, testing::ElementsAre("X{1}", "X{2}", "X{3}", "X{4}"));
  EXPECT_EQ(ensemble().sampled_steps.at(1), 6);
  look("plain-meadow");
  press({ImGuiKey_DownArrow});
  window.type("Populations", "unicorn");
  settle();
  EXPECT_EQ(ensemble().names.size(), 4);
  look("unknown-population");
  window.type("Populations", "X{1,1} X");
  settle();
  EXPECT_THAT(ensemble().names, testing::ElementsAre("X{1,1}", "X"));
  window.click("A", {0, 0.5F});
  settle();
  EXPECT_EQ(panel().controller().settings().values.at("A"), 0);
}

TEST_F(SystemViewsTest, LongRunsCanBeCancelledAndStopBehindAnotherPanel) {
  click({"Ecology", "Meadow"});
  window.click("Cycles", {0.99F, 0.5F});
  window.click("Runs", {0.8F, 0.5F});
  window.until([&] { return window.shows("Cancel"); });
  MembranePanel& behind = panel();
  window.click("Heart");
  window.until([&] { return !behind.animating(); });
  window.click("Membranes");
  window.until([&] { return window.shows("Cancel"); });
  click({"Cancel"});
  EXPECT_LT(ensemble().moments.runs(), 5000);
}

}  // namespace
}  // namespace rotor::app
