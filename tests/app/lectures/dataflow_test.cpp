#include "app/panels/flow/flow_panel.hpp"
#include "sim/flow/analysis.hpp"
#include "tests/app/lectures/lecture.hpp"

namespace rotor::test {
namespace {

const flow::Trace& settled(Lecture& lecture) {
  const app::FlowPanel& panel = lecture.front<app::FlowPanel>();
  lecture.until([&] { return !panel.animating(); });
  return *panel.player().trace();
}

std::size_t copies_in(const flow::Trace& trace) {
  std::size_t copies = 0;
  for (const flow::Step& step : trace.steps) copies += step.copies.size();
  return copies;
}

TEST(Lectures, Dataflow) {
  Lecture lecture("dataflow");
  lecture.click("Dataflow");
  settled(lecture);
  lecture.present();
  for (int step = 0; step < 4; ++step) lecture.press(ImGuiKey_RightArrow);
  EXPECT_EQ(copies_in(settled(lecture)), 5);
  lecture.look("noflush");
  lecture.press(ImGuiKey_End);
  lecture.press(ImGuiMod_Shift | ImGuiKey_3);
  EXPECT_EQ(copies_in(settled(lecture)), 4);
  lecture.present(false);
  lecture.look("all-on-the-gpu");

  lecture.press(ImGuiKey_2);
  lecture.click("GPU##Runs on");
  EXPECT_EQ(copies_in(settled(lecture)), 0);
  lecture.look("strips");
  lecture.click("Keep the parts' memories apart");
  EXPECT_GT(flow::traffic_of(settled(lecture)).passed_on, 0);
  lecture.click("A strip for the CPU");
  EXPECT_GT(settled(lecture).figures.at("cpu_rows"), 0);
  lecture.look("halos");

  lecture.press(ImGuiKey_3);
  lecture.click("GPU##Runs on");
  EXPECT_EQ(settled(lecture).program, "cholesky");
  lecture.look("cholesky");
  lecture.click("1##Places");
  settled(lecture);
  lecture.click("8##Tiles a side");
  settled(lecture);
  lecture.present();
  lecture.look("one-place");
}

}  // namespace
}  // namespace rotor::test
