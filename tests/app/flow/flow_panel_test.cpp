#include "app/panels/flow/flow_panel.hpp"

#include "app/panels/flow/graph_layout.hpp"
#include "app/panels/flow/look.hpp"
#include "sim/flow/analysis.hpp"
#include "sim/flow/trace_file.hpp"
#include "tests/app/window_driver.hpp"
#include "tests/sim/flow/fixtures.hpp"

// With a GPU the programs run, and without one their recordings are shown. The panel must behave alike.
namespace rotor::app {
namespace {

using dataflow::TracePlayer;
using testing::HasSubstr;
using testing::IsEmpty;

ImU32 colour_at(const render::Image& picture, int x, int y) {
  return IM_COL32(picture.at(x, y)[0], picture.at(x, y)[1], picture.at(x, y)[2], 255);
}

class FlowPanelTest : public testing::Test {
 protected:
  explicit FlowPanelTest(WindowSize size = {1280, 720}) : window({.size = size}) { after_click("Dataflow"); }

  const TracePlayer& player() { return dynamic_cast<FlowPanel&>(window.application().panel()).player(); }

  const flow::Trace& settled() {
    window.until([&] { return !window.application().panel().animating(); });
    window.frames(1);
    return *player().trace();
  }

  const flow::Trace& after_click(const std::string& label, ImVec2 share = {0.5F, 0.5F}) {
    window.click(label, share);
    window.until([&] { return !player().running(); });
    window.frames(1);
    return *player().trace();
  }

  // Of the lesson's three arrays, how many the picture shows as valid there.
  int valid_arrays(int memory) {
    const render::Image picture = window.picture();
    const ui::Rect area = window.rect_of("Memories");
    const int x = static_cast<int>(window.point_in("Memories", {memory == flow::host_memory ? 0.02F : 0.98F, 0}).x);
    const auto is_valid = [&](int y) { return colour_at(picture, x, y) == dataflow::colour_of_memory(memory); };
    int boxes = 0;
    for (int y = static_cast<int>(area.min.y); y < static_cast<int>(area.max.y); ++y)
      boxes += is_valid(y) && !is_valid(y - 1);
    return boxes;
  }

  void tour(const std::string& size) {
    const auto look = [&](const std::string& name) {
      settled();
      window.move_to({0, 0});
      EXPECT_THAT(window.clipped_widgets(), IsEmpty()) << name;
      window.snap("flow-" + name + "-" + size);
    };
    look("start");
    window.click("Steps done", {0.83F, 0.5F});
    look("lesson");
    after_click("Strips");
    after_click("GPU##Runs on");
    look("strips");
    after_click("A strip for the CPU");
    after_click("Keep the parts' memories apart");
    after_click("8##Strips");
    look("strips-all");
    after_click("Cholesky");
    after_click("CPU##Runs on");
    after_click("Mark the critical path");
    look("threads");
    after_click("A barrier after every loop");
    look("barriers");
    window.click("Clauses");
    look("clauses");
    window.click("Task graph");
    window.press(ImGuiKey_End);
    after_click("A barrier after every loop");
    after_click("Take a clause away");
    look("without");
    after_click("GPU##Runs on");
    window.click("Steps done", {0.6F, 0.5F});
    look("cholesky");
    after_click("3##Tiles a side");
    look("cholesky-3");
    after_click("8##Tiles a side");
    window.press(ImGuiKey_L);
    look("cholesky-8");
  }

  test::WindowDriver window;
};

TEST_F(FlowPanelTest, SaysWhereItsTraceComesFrom) {
  const bool runs = flow::runtime_unavailable_reason().empty();
  EXPECT_EQ(player().origin(), runs ? TracePlayer::Origin::run : TracePlayer::Origin::recording);
  EXPECT_THAT(window.application().panel().status(),
              HasSubstr(runs ? "Run here on " + gpu::device().name : "Recorded on NVIDIA H100"));
  EXPECT_EQ(window.shows("Run again"), runs);
}

TEST_F(FlowPanelTest, ShowsWhichMemoryIsValidAtEachStepOfTheLesson) {
  std::vector<std::pair<int, int>> on_host_and_gpu;
  for (int step = 0; step <= 6; ++step, window.press(ImGuiKey_RightArrow)) {
    ASSERT_EQ(player().steps_done(), step);
    on_host_and_gpu.emplace_back(valid_arrays(flow::host_memory), valid_arrays(flow::first_gpu_memory));
  }
  EXPECT_EQ(on_host_and_gpu,
            (std::vector<std::pair<int, int>>{{3, 0}, {2, 2}, {1, 2}, {2, 2}, {2, 2}, {1, 3}, {3, 3}}));
}

TEST_F(FlowPanelTest, MovingATaskChangesTheCopiesAndKeepsTheStep) {
  for (int step = 0; step < 3; ++step) window.click("Step");
  const flow::Trace& moved = after_click("GPU##T3");
  EXPECT_EQ(flow::describe_copies(moved, moved.steps[2]), "none");
  EXPECT_EQ(player().steps_done(), 3);
  EXPECT_EQ(window.pixels_of(ui::palette().accent, "Memories"), 0);

  window.press(ImGuiMod_Shift | ImGuiKey_3);
  const flow::Trace& back = settled();
  EXPECT_EQ(flow::describe_copies(back, back.steps[2]), "B to Host");
  EXPECT_GT(window.pixels_of(ui::palette().accent, "Memories"), 50);
}

TEST_F(FlowPanelTest, AClickOnATaskOrALineGoesToIt) {
  window.click("Graph", {0.5F, 0.7F});
  EXPECT_EQ(player().trace()->steps[player().current()].name, "T4");
  window.click("Source", {0.5F, 5.5F / 19});
  EXPECT_EQ(player().trace()->steps[player().current()].name, "T2");
  window.press(ImGuiKey_R);
  EXPECT_EQ(player().steps_done(), 0);
}

TEST_F(FlowPanelTest, PlaysUntilItIsHidden) {
  after_click("Cholesky");
  window.press(ImGuiKey_Space);
  const TracePlayer& left_behind = player();
  window.until([&] { return left_behind.steps_done() >= 3; });
  window.click("Heart");
  EXPECT_FALSE(left_behind.playing());
}

TEST_F(FlowPanelTest, OffersOnlyWhatItCanShow) {
  after_click("Strips");
  after_click("GPU##Runs on");
  EXPECT_GT(flow::traffic_of(after_click("A strip for the CPU")).passed_on, 0);
  EXPECT_EQ(after_click("1024##Cells a side").figures.at("n"),
            flow::runtime_unavailable_reason().empty() ? 1024 : flow::HeartSettings{}.n);
}

TEST_F(FlowPanelTest, GoesFromTheLoopsToTheirClausesToAGrowingGraph) {
  after_click("Cholesky");
  window.press(ImGuiKey_O);
  EXPECT_FALSE(window.shows("Graph") || window.shows("Compiled source"));
  window.press(ImGuiKey_O);
  EXPECT_TRUE(window.shows("Compiled source"));
  window.press(ImGuiKey_O);
  EXPECT_TRUE(window.shows("Graph") && player().playing() && player().display.growing);
}

TEST_F(FlowPanelTest, AClickOnAClauseTakesItAwayAndPutsItBack) {
  after_click("Cholesky");
  after_click("CPU##Runs on");
  after_click("3##Tiles a side");
  const ImVec2 potrfs_clause(0.55F, 1.5F / 16);
  EXPECT_THAT(after_click("Source", potrfs_clause).steps[1].after, IsEmpty());
  EXPECT_THAT(after_click("Source", potrfs_clause).steps[1].after, testing::ElementsAre(0));
}

TEST_F(FlowPanelTest, SavesATraceThatOpensAgainAndAPicture) {
  const flow::Trace lesson = *player().trace();
  window.click("Save trace");
  window.click("Save PNG");
  window.frames(2);
  const std::vector<std::filesystem::path> files = window.exported();
  ASSERT_EQ(files.size(), 2);
  EXPECT_EQ(files[0].filename(), "flow-lesson-step-0.png");
  EXPECT_GT(test::read_png(files[0]).width, 900);

  after_click("Strips");
  window.click("Heart");
  window.drop(files[1]);
  EXPECT_EQ(settled(), lesson);
  EXPECT_THAT(player().provenance(), HasSubstr("Recorded on"));
}

TEST_F(FlowPanelTest, ABadFileLeavesTheTraceOnShow) {
  window.click("Step");
  window.drop(window.home().write("100%s.flow", R"({"format": "rotor-flow", "version": 2})"));
  EXPECT_THAT(window.await_notice("100%s.flow"), HasSubstr("newer Rotor"));
  EXPECT_EQ(player().trace()->program, "lesson");
  EXPECT_EQ(player().steps_done(), 1);
}

TEST_F(FlowPanelTest, DrawsATraceWithNextToNothingInIt) {
  const flow::Trace bare{
      .program = "lesson", .title = "%s {} ##", .memories = {""}, .places = {{}}, .steps = {{.line = 1}}};
  window.drop(window.home().write("bare.flow", flow::trace_text(bare)));
  window.press(ImGuiKey_End);
  EXPECT_EQ(settled(), bare);
  EXPECT_TRUE(window.shows("Graph"));
  EXPECT_THAT(window.clipped_widgets(), IsEmpty());
}

TEST_F(FlowPanelTest, PresentsWithoutControlsAndAnswersKeys) {
  window.press(ImGuiKey_F11);
  window.press(ImGuiKey_2);
  EXPECT_EQ(settled().program, "heart");
  EXPECT_FALSE(window.shows("Step"));
  window.snap("flow-presenting-strips");
  window.press(ImGuiKey_1);
  settled();
  window.press(ImGuiKey_End);
  settled();
  EXPECT_EQ(valid_arrays(flow::host_memory), 3);
  window.snap("flow-presenting-lesson");
}

TEST_F(FlowPanelTest, FitsASmallProjector) { tour("720"); }

struct FlowPanelInFullHd : FlowPanelTest {
  FlowPanelInFullHd() : FlowPanelTest({1920, 1080}) {}
};

TEST_F(FlowPanelInFullHd, Fits) { tour("1080"); }

TEST(GraphLayout, TasksLieInsideApartAndAfterThoseTheyWaitFor) {
  const ui::Rect area{{10, 20}, {810, 520}};
  for (const std::string& name : flow::recording_names()) {
    const flow::Trace trace = flow::recording(name);
    const auto [downwards, boxes] = dataflow::lay_out_graph(trace, area, {140, 56});
    for (std::size_t i = 0; i < boxes.size(); ++i) {
      ASSERT_TRUE(area.contains(boxes[i].min) && area.contains(boxes[i].max - ImVec2(0.1F, 0.1F))) << name;
      for (std::size_t other = 0; other < i; ++other) {
        const ui::Rect &a = boxes[i], &b = boxes[other];
        ASSERT_TRUE(a.max.x < b.min.x || b.max.x < a.min.x || a.max.y < b.min.y || b.max.y < a.min.y) << name;
      }
      for (const int earlier : trace.steps[i].after) {
        ASSERT_LT(boxes[earlier].max[downwards ? 1 : 0], boxes[i].min[downwards ? 1 : 0]) << name;
      }
    }
  }
}

}  // namespace
}  // namespace rotor::app
