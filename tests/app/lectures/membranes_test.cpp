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

void draw_formula(Lecture& lecture, int variables) {
  // The slider runs from 3 to 28.
  lecture.click("Variables", {0.02F + 0.96F * static_cast<float>(variables - 3) / 25, 0.5F});
  ASSERT_EQ(after(lecture, {"New formula"}).problem->formula().variables, variables);
}

TEST(Lectures, Membranes) {
  const bool gpu = gpu::device().available();
  Lecture lecture("membranes");
  after(lecture, {"Membranes"});
  EXPECT_EQ(after(lecture, {"Model", "Rule types", "Step", "Step", "Step"}).membranes, 3);
  lecture.look("rule-types");
  after(lecture, {"Fibonacci", "Step", "Step", "Step", "Step", "Step"});
  lecture.look("fibonacci");
  after(lecture, {"Choice", "Random choice", "Step"});
  lecture.look("choice");

  EXPECT_EQ(after(lecture, {"Formula", "Step", "Step", "Step", "Step"}).membranes, 5);
  lecture.look("generation");
  EXPECT_EQ(after(lecture, {"To the end"}).answer->headline, "Satisfiable");
  lecture.look_with_and_without_controls("answer");
  EXPECT_EQ(after(lecture, {"Tissue", "To the end"}).answer->headline, "Satisfiable");
  lecture.look("tissue");

  // Without a GPU these are smaller than in the lecture, to keep the test short.
  after(lecture, {"Active membranes"});
  draw_formula(lecture, gpu ? 22 : 18);
  EXPECT_EQ(after(lecture, {"To the end"}).answer->headline, "Satisfiable");
  lecture.look("map");
  EXPECT_GT(lecture.pixels_of(answer_colour, "Map picture"), 100) << "green dots to click on";
  draw_formula(lecture, gpu ? 14 : 12);
  after(lecture, {"Compare"});
  lecture.look_with_and_without_controls("compare");
  EXPECT_EQ(after(lecture, {"Map", "Number", gpu ? "60491" : "8051", "To the end"}).answer->headline,
            gpu ? "60491 = 241 × 251" : "8051 = 83 × 97");
  lecture.look("factors");
}

}  // namespace
}  // namespace rotor::test
