#include "tests/app/lectures/lecture.hpp"
#include "tests/app/membrane/panel_access.hpp"

namespace rotor::test {
namespace {

const membrane::Snapshot& after(Lecture& lecture, std::initializer_list<const char*> clicks) {
  for (const char* label : clicks) {
    lecture.click(label);
    idle_system(lecture);
  }
  return *controller_of(lecture).snapshot();
}

const membrane::Snapshot& after(Lecture& lecture, ImGuiKeyChord key, int presses = 1) {
  for (; presses > 0; --presses) {
    lecture.press(key);
    idle_system(lecture);
  }
  return *controller_of(lecture).snapshot();
}

void draw_formula(Lecture& lecture, int variables) {
  // The slider runs from 3 to 28.
  lecture.click("Variables", {0.02F + 0.96F * static_cast<float>(variables - 3) / 25, 0.5F});
  ASSERT_EQ(after(lecture, {"New formula"}).problem->formula().variables, variables);
}

void show_rules_and_choices(Lecture& lecture) {
  EXPECT_EQ(after(lecture, {"Model", "Rule types", "Step", "Step"}).activity.applied.at(1), 2);
  lecture.look("rules");
  after(lecture, {"Reset", "Step", "In halves"});
  EXPECT_EQ(after(lecture, ImGuiKey_RightArrow).selection->selected.firings.size(), 2);
  lecture.look("selection");

  EXPECT_EQ(after(lecture, {"Evens", "Step", "Contest 1, rule 2"}).selection->contests.at(0).way, 1);
  lecture.look_with_and_without_controls("choice");
  EXPECT_EQ(after(lecture, {"In halves", "Tree", "Configuration 8"}).answer->headline, "Halted");
  lecture.look_with_and_without_controls("tree");

  after(lecture, {"Diagram", "Squares", "Edit", "Model text"});
  const auto type = [&](const char* text, bool is_right) {
    ImGui::GetIO().AddInputCharactersUTF8(text);
    lecture.until([&] { return controller_of(lecture).error.empty() == is_right; });
    idle_system(lecture);
  };
  lecture.press(ImGuiMod_Ctrl | ImGuiKey_Home);
  for (int line = 1; line < 5; ++line) lecture.press(ImGuiKey_DownArrow);
  for (const ImGuiKey key : {ImGuiKey_End, ImGuiKey_Backspace, ImGuiKey_Backspace}) lecture.press(key);
  type(";", false);
  EXPECT_THAT(controller_of(lecture).error, testing::StartsWith("squares.pli:5:"));
  lecture.look("editor");
  lecture.press(ImGuiKey_Backspace);
  type("7;", true);
  EXPECT_THAT(after(lecture, {"To the end"}).answer->detail, testing::HasSubstr("e*49"));
}

TEST(Lectures, NeuronsAndEcosystems) {
  Lecture lecture("neurons");
  after(lecture, {"Membranes", "Model", "Spiking", "Adder", "Step", "Step", "Step"});
  auto& panel = lecture.front<app::MembranePanel>();
  lecture.look_with_and_without_controls("adder");
  after(lecture, ImGuiKey_End);
  EXPECT_EQ(panel.spiking().snapshot()->outputs.at(0).digits, "011001");
  after(lecture, ImGuiKey_I);
  after(lecture, ImGuiKey_RightArrow, 2);
  lecture.look("generator");
  std::set<std::int64_t> numbers;
  for (int seed = 1; seed <= 4; ++seed) {
    if (seed > 1) after(lecture, ImGuiKey_S);
    after(lecture, ImGuiKey_End);
    numbers.insert(panel.spiking().snapshot()->outputs.at(0).interval.value());
  }
  EXPECT_GT(numbers.size(), 1);
  lecture.look("generated");
  after(lecture, ImGuiKey_I);
  after(lecture, ImGuiKey_RightArrow, 3);
  lecture.look_with_and_without_controls("sorter");
  after(lecture, ImGuiKey_I);
  lecture.look("meadow");
  after(lecture, ImGuiKey_I);
  lecture.look_with_and_without_controls("wolves");
  after(lecture, ImGuiKey_V, 2);
  after(lecture, ImGuiKey_RightBracket, 4);
  EXPECT_EQ(panel.controller().settings().values.at("hunting"), 0.25);
  lecture.look("hunted");
}

TEST(Lectures, Membranes) {
  const bool gpu = gpu::device().available();
  Lecture lecture("membranes");
  after(lecture, {"Membranes"});
  show_rules_and_choices(lecture);

  EXPECT_EQ(after(lecture, {"Rules", "Formula", "Step", "Step", "Step", "Step"}).membranes, 5);
  lecture.look("generation");
  after(lecture, {"In halves", "Step"});
  lecture.look("sat-selection");
  EXPECT_EQ(after(lecture, {"In halves", "To the end"}).answer->headline, "Satisfiable");
  lecture.look_with_and_without_controls("answer");

  // Without a GPU these are smaller than in the lecture, to keep the test short.
  draw_formula(lecture, gpu ? 22 : 18);
  EXPECT_EQ(after(lecture, {"To the end"}).answer->headline, "Satisfiable");
  lecture.look("map");
  EXPECT_GT(lecture.pixels_of(answer_colour, "Map picture"), 100) << "green dots to click on";
  if (!gpu) controller_of(lecture).experiment_variables = 8;
  after(lecture, {"Simulator", "The experiment's formula"});
  lecture.look_with_and_without_controls("simulator");
  after(lecture, {"Density"});
  EXPECT_TRUE(lecture.shows("Experiment") || lecture.shows("Recorded experiment"));
  lecture.look_with_and_without_controls("density");
  after(lecture, {"Compare"});
  lecture.look("compare");
  EXPECT_EQ(after(lecture, {"Map", "Number", gpu ? "60491" : "8051", "To the end"}).answer->headline,
            gpu ? "60491 = 241 × 251" : "8051 = 83 × 97");
  lecture.look("factors");
}

}  // namespace
}  // namespace rotor::test
