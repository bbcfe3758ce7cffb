#include "app/panels/membrane/membrane_panel.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "app/ui/theme.hpp"
#include "support/files.hpp"
#include "tests/app/membrane/panel_access.hpp"

namespace rotor::app {
namespace {

using namespace membrane;
using test::answer_colour;
using testing::HasSubstr;
using testing::IsEmpty;

std::string model_with(int copies) {
  return fmt::format("@model<transition>\ndef main() {{ @mu = [a*{}]'1; [a --> b]'1; }}", copies);
}

class MembranePanelTest : public testing::Test {
 protected:
  MembranePanelTest() {
    window.click("Membranes");
    shown();
  }

  psys::Controller& controller() { return test::controller_of(window); }
  const Snapshot& shown() { return test::idle_system(window); }

  const Snapshot& after_click(const std::string& label, ImVec2 share = {0.5F, 0.5F}) {
    window.click(label, share);
    return shown();
  }

  void load_number(const std::string& number) {
    window.click("Number");
    window.type("Number to factor", number);
    shown();
  }

  // With a later time than the last save, however coarse the file system's clock.
  std::filesystem::path save(const std::string& text) {
    const std::filesystem::path file = window.home().write("100%s ##model.pli", text);
    std::filesystem::last_write_time(file, std::filesystem::last_write_time(file) + std::chrono::seconds(++saves));
    return file;
  }

  const Snapshot& after_keys(std::initializer_list<ImGuiKeyChord> keys) {
    for (const ImGuiKeyChord key : keys) {
      window.press(key);
      shown();
    }
    return shown();
  }

  void edit(const std::string& text) {
    window.click("Model text");
    window.press(ImGuiMod_Ctrl | ImGuiKey_A);
    ImGui::GetIO().AddInputCharactersUTF8(text.c_str());
    window.frames(2);
    window.until([&] { return !window.application().panel().animating(); });
    shown();
  }

  test::WindowDriver window;
  int saves = 0;
};

TEST_F(MembranePanelTest, StepsByButtonKeyAndTimeline) {
  EXPECT_EQ(after_click("Step").membranes, 3);
  window.press(ImGuiKey_RightArrow);
  window.press(ImGuiKey_PageDown);
  EXPECT_EQ(shown().step, 3);
  EXPECT_EQ(after_click("Back").step, 2);
  EXPECT_EQ(after_click("To the end").answer->detail, "x1, x3 true; x2 false");
  for (const ShownMembrane& membrane : std::span(shown().shown).subspan(1)) {
    const bool satisfies = membrane.candidate.brief == "TFT" || membrane.candidate.brief == "FTF";
    EXPECT_EQ(window.pixels_of(ui::palette().good, fmt::format("Membrane {}", membrane.index)) > 300, satisfies);
  }
  EXPECT_NEAR(after_click("Timeline").step, 12, 1);
  EXPECT_EQ(after_click("Reset").step, 0);
}

TEST_F(MembranePanelTest, PlaysUntilItHaltsAndPausesWhenHidden) {
  window.click("Speed", {0.99F, 0.5F});
  EXPECT_EQ(after_click("Play").step, 24);
  window.click("Speed", {0.01F, 0.5F});
  window.press(ImGuiKey_Space);
  psys::Controller& hidden = controller();
  EXPECT_TRUE(hidden.playing());
  window.press(ImGuiMod_Ctrl | ImGuiKey_Tab);
  EXPECT_FALSE(hidden.playing());
}

TEST_F(MembranePanelTest, AClickShowsAMembranesRulesAndHighlightsWhatChanged) {
  EXPECT_EQ(window.pixels_of(ui::palette().accent, "Membrane 1"), 0);
  after_click("Step");
  after_click("Step");
  const Inspection& inspection = after_click("Membrane 2").inspection;
  EXPECT_EQ(inspection.membrane.index, 2);
  EXPECT_EQ(inspection.membrane.candidate.words, "x1 false");
  EXPECT_EQ(inspection.applied.firings.size(), 7);
  EXPECT_GT(window.pixels_of(ui::palette().accent, "Membrane 2"), 100);
  EXPECT_EQ(after_click("Membrane 0", {0.5F, 0.03F}).inspection.membrane.index, 0);
}

TEST_F(MembranePanelTest, SolvesATypedFormulaAndKeepsItThroughATypo) {
  window.type("Formula text", "(rain | sun) & !rain & !sun");
  shown();
  EXPECT_TRUE(after_click("Tissue").problem->model.is_tissue());
  EXPECT_EQ(after_click("To the end").answer->headline, "Not satisfiable");
  window.type("Formula text", "(rain | %s");
  EXPECT_EQ(shown().step, 19);
  EXPECT_THAT(controller().error, HasSubstr("formula:1:9: expected a variable"));
  window.click("Dismiss");
  EXPECT_FALSE(window.shows("Dismiss"));
}

TEST_F(MembranePanelTest, TheMapShowsTheAnswerAndZoomsToAMembrane) {
  load_number("3599");
  EXPECT_EQ(after_click("To the end").answer->headline, "3599 = 59 × 61");
  const std::size_t witness = *shown().answer->witness;
  ASSERT_EQ(shown().membranes, 512 * 256 + 1);
  const int dot = window.pixels_of(answer_colour, "Map picture");
  EXPECT_GT(dot, 0);

  const ui::Rect area = window.rect_of("Map picture");
  const MapPoint point = map_point(witness - 1);
  const float scale = std::min(area.size().x / 512, area.size().y / 256);
  const ImVec2 place = area.centre() + (ImVec2(point.x, point.y) - ImVec2(255.5F, 127.5F)) * scale;
  window.scroll(place, 8);
  EXPECT_LT(shown().map.window.width, 100);
  EXPECT_GT(window.pixels_of(answer_colour, "Map picture"), 10 * dot);
  window.drag(place + ImVec2(0, 100), place + ImVec2(0, 100));
  const std::size_t neighbour = shown().inspection.membrane.index;
  EXPECT_NE(neighbour, witness);
  EXPECT_NEAR(map_point(neighbour - 1).y, point.y + 3, 1);
  window.drag(place, place + ImVec2(90, 40));
  EXPECT_EQ(shown().inspection.membrane.index, neighbour);
  EXPECT_EQ(after_click("Fit").map.window.width, 512);
  window.drag(place + ImVec2(3, 3), place + ImVec2(3, 3));
  EXPECT_EQ(shown().inspection.membrane.index, witness);
}

TEST_F(MembranePanelTest, AClickOnADotThatCoversManyMembranesZoomsToIt) {
  load_number("8051");
  const MapPoint point = map_point(*after_click("To the end").answer->witness - 1);
  ASSERT_EQ(shown().map.window.level, 1);
  const ui::Rect area = window.rect_of("Map picture");
  const ImVec2 place = area.centre() + (ImVec2(point.x, point.y) - ImVec2(512, 256)) * (area.size().x / 1024);
  window.drag(place, place);
  const MapPicture& map = shown().map;
  EXPECT_EQ(map.window.level, 0);
  EXPECT_EQ(std::ranges::count(map.values, 2), 1);
}

TEST_F(MembranePanelTest, ALongRunShowsProgressAndCanBeCancelled) {
  load_number("3599");
  after_click("Generic");
  after_click("CPU");
  window.click("To the end");
  window.until([&] { return window.shows("Cancel"); });
  EXPECT_FALSE(after_click("Cancel").answer);
  EXPECT_GT(shown().step, 0);
}

TEST_F(MembranePanelTest, ComparesTheEnginesAndSwitchesBetweenThem) {
  after_click("New formula");
  after_click("Step");
  EXPECT_EQ(after_click("Generic").options.kind, EngineKind::Generic);
  EXPECT_EQ(shown().step, 1);
  EXPECT_EQ(after_click("GPU").options.processor, gpu::device().available() ? Processor::Gpu : Processor::Cpu);
  after_click("Compare");
  const std::vector<EngineResult>& all = controller().comparison()->engines;
  EXPECT_GT(all[3].result->peak_bytes, all[1].result->peak_bytes);
  EXPECT_GT(window.pixels_of(ui::palette().series[0], "Comparison"), 1000);
  EXPECT_GT(window.pixels_of(ui::palette().series[1], "Comparison"), 1000);
}

TEST_F(MembranePanelTest, AModelOfNoFamilyCannotBeMeasured) {
  window.drop(save(model_with(2)));
  shown();
  after_click("Compare");
  EXPECT_FALSE(window.shows("Measure again"));
  controller().compare();
  shown();
  EXPECT_THAT(controller().comparison()->engines.back().failure, HasSubstr("only a formula or a number"));
}

TEST_F(MembranePanelTest, ReloadsAChangedFileAndKeepsTheOldModelThroughAnError) {
  window.drop(save(model_with(2)));
  EXPECT_EQ(shown().objects, 2);
  after_click("Step");
  save("@model<transition>\ndef main() { [a --> ; }");
  window.until([&] { return window.shows("Dismiss"); });
  EXPECT_THAT(controller().error, HasSubstr("100%s ##model.pli:2:21"));
  EXPECT_EQ(shown().step, 1);
  save(model_with(7));
  window.until([&] { return controller().snapshot()->objects == 7; });
  EXPECT_EQ(controller().error, "");
}

TEST_F(MembranePanelTest, LoadsAFileThatWasOpenedWithAnErrorOnceItIsMended) {
  window.drop(save("@model<transition>\ndef main() { [a --> ; }"));
  EXPECT_NE(shown().problem->family, nullptr);
  window.click("Mend it");
  EXPECT_TRUE(window.shows("Problem"));
  save(model_with(7));
  window.until([&] { return controller().snapshot()->objects == 7 && !window.shows("Problem"); });
}

TEST_F(MembranePanelTest, TheEditorLoadsWhatIsTypedAndSavesItAsTheFileWas) {
  const std::filesystem::path file = save("\xEF\xBB\xBF@model<transition>\r\ndef main() { @mu = []'1; }");
  window.drop(file);
  after_click("Edit");
  edit("@model<transition>\n\ndef main() { [a --> ; }");
  EXPECT_THAT(controller().error, HasSubstr(".pli:3:21"));
  EXPECT_TRUE(window.shows("Problem") && !window.shows("Dismiss"));
  edit(model_with(5));
  EXPECT_EQ(shown().objects, 5);
  window.press(ImGuiKey_Escape);
  EXPECT_THAT(read_file(file, 1000), HasSubstr("[]'1")) << "only Save writes";
  EXPECT_TRUE(after_click("Run").answer);
  after_click("Save");
  EXPECT_EQ(read_file(file, 1000), "\xEF\xBB\xBF@model<transition>\r\ndef main() { @mu = [a*5]'1; [a --> b]'1; }");
}

TEST_F(MembranePanelTest, TheEditorKeepsUnsavedChangesAndSavesAnExampleAsANewFile) {
  after_click("Edit");
  edit(model_with(3));
  after_click("Choice");
  EXPECT_EQ(after_click("Bring back my changes").objects, 3);
  after_click("Save");
  edit(model_with(4));
  after_keys({ImGuiMod_Ctrl | ImGuiKey_S});
  ASSERT_EQ(window.exported().size(), 1);
  EXPECT_EQ(read_file(window.exported()[0], 1000), model_with(4));
}

TEST_F(MembranePanelTest, StepsInHalvesBothWaysAndPlaysThem) {
  after_click("In halves");
  EXPECT_EQ(after_click("Step").step, 0);
  EXPECT_GT(window.pixels_of(psys::colour_of_rule(0), "Membrane 1"), 100) << "the object that divides it";
  EXPECT_EQ(after_click("Step").step, 1);
  EXPECT_FALSE(controller().selecting());
  EXPECT_EQ(after_click("Back").step, 0);
  EXPECT_TRUE(controller().selecting());
  window.click("Speed", {0.99F, 0.5F});
  EXPECT_EQ(after_click("Play").step, 24);
}

TEST_F(MembranePanelTest, InputAndSteppingHaveKeysWhenPresenting) {
  window.application().services().presenting = true;
  EXPECT_EQ(after_keys({ImGuiKey_I}).problem->title, "Factors of 15");
  EXPECT_EQ(after_keys({ImGuiKey_F, ImGuiKey_LeftBracket}).problem->formula().variables, 9);
  EXPECT_EQ(after_keys({ImGuiKey_2, ImGuiKey_G, ImGuiKey_G}).map.window.quantity, MapQuantity::Charge);
  const Snapshot& tissue = after_keys({ImGuiKey_1, ImGuiKey_V, ImGuiKey_K, ImGuiKey_C, ImGuiKey_C});
  EXPECT_TRUE(tissue.problem->model.is_tissue());
  EXPECT_EQ(tissue.selection->contests.at(0).way, 1);
  EXPECT_EQ(after_keys({ImGuiMod_Shift | ImGuiKey_C}).selection->contests.at(0).way, 0);
  window.press(ImGuiKey_F1);
  window.snap("membrane-keys");
  EXPECT_THAT(window.clipped_widgets(), IsEmpty());
}

TEST_F(MembranePanelTest, ShowsARecordingOnlyWhereThereIsNoGpuToMeasure) {
  Experiment made_up{4, "a made-up CPU", "a made-up GPU"};
  for (const double size : {1, 1, 2, 3, 4})
    made_up.rows.push_back({"Made up", {}, size / 4, 9, {{size, {0.5, 0.5}}}, {{0.1, {0.05, 0.05}}}});
  controller().recording = made_up;
  controller().experiment_variables = 4;
  const bool recorded = !gpu::device().available();
  after_click("Simulator");
  EXPECT_FALSE(window.shows("Recorded simulators")) << "the recording is of another formula";
  after_click("The experiment's formula");
  EXPECT_TRUE(window.shows(recorded ? "Recorded simulators" : "Simulators"));
  window.snap("membrane-recorded-simulator");
  after_click("Density");
  EXPECT_TRUE(window.shows(recorded ? "Recorded experiment" : "Experiment"));
  window.snap("membrane-recorded-density");
}

TEST_F(MembranePanelTest, OpensByPathAndRefusesWhatCannotRun) {
  window.click("Model");
  window.type("Path", "tests/data/membrane/satlib_style.cnf");
  EXPECT_EQ(shown().problem->formula().variables, 5);
  window.drop(window.home().write("big.cnf", "p cnf 50 1\n1 0"));
  EXPECT_EQ(shown().problem->formula().variables, 5);
  EXPECT_THAT(controller().error, HasSubstr("2^50"));
}

TEST_F(MembranePanelTest, OpensAPackedFormulaByDropAndDialog) {
  window.drop("tests/data/membrane/inputs/packed.cnf.gz");
  EXPECT_EQ(shown().problem->title, "packed.cnf.gz");
  std::filesystem::copy_file("tests/data/membrane/inputs/packed.cnf.gz", window.home().write("other.cnf.gz", ""),
                             std::filesystem::copy_options::overwrite_existing);
  window.press(ImGuiMod_Ctrl | ImGuiKey_O);
  window.type("Path", save("").parent_path());
  EXPECT_EQ(after_click("other.cnf.gz").problem->title, "other.cnf.gz");
}

TEST_F(MembranePanelTest, FramesGoOnDuringALoadWhichCanBeCancelled) {
  after_click("Step");
  controller().load([](const std::stop_token& stop) -> SharedProblem {
    while (!stop.stop_requested()) std::this_thread::sleep_for(std::chrono::milliseconds(1));
    throw Cancelled();
  });
  window.until([&] { return window.shows("Cancel loading"); });
  window.snap("membrane-loading");
  EXPECT_EQ(after_click("Cancel loading").step, 1);
  EXPECT_FALSE(window.shows("Cancel loading") || window.shows("Dismiss"));
}

TEST_F(MembranePanelTest, ASeedChangesTheChoice) {
  window.click("Model");
  after_click("Choice");
  EXPECT_EQ(after_click("Step").shown[1].contents.objects.size(), 1);
  EXPECT_EQ(after_click("Random choice").shown[1].contents.objects.size(), 2);
  window.type("Seed", "12");
  EXPECT_EQ(shown().options.seed, 12);
}

TEST_F(MembranePanelTest, SavesThePictureWithoutOverwriting) {
  window.click("Save PNG");
  window.press(ImGuiKey_P);
  const auto files = window.exported();
  ASSERT_EQ(files.size(), 2);
  const render::Image image = test::read_png(files[0]);
  EXPECT_GT(image.width, 900);
  const ImVec4 card = ui::as_vec4(ui::palette().card);
  EXPECT_NEAR(image.at(40, 4)[2], card.z * 255, 1);
}

TEST_F(MembranePanelTest, EveryExampleRunsAndFitsTheWindow) {
  for (const char* example : {"Choice", "Doubling", "Fibonacci", "Rule types", "Squares", "Tissue ring",
                              "Factorization", "SAT, active", "SAT, tissue"}) {
    window.click("Model");
    after_click(example);
    const Snapshot& end = after_click("To the end");
    EXPECT_TRUE(end.answer || !end.stopped.empty()) << example;
    EXPECT_THAT(window.clipped_widgets(), IsEmpty()) << example;
    window.snap(fmt::format("membrane-{}", example));
    after_click("Map");
    EXPECT_THAT(window.clipped_widgets(), IsEmpty()) << example;
    after_keys({ImGuiKey_R, ImGuiKey_4, ImGuiKey_C});
    EXPECT_THAT(window.clipped_widgets(), IsEmpty()) << example;
    window.snap(fmt::format("membrane-tree-{}", example));
    after_keys({ImGuiKey_H, ImGuiKey_1});
  }
  EXPECT_THAT(window.application().services().notices.current(), IsEmpty());
}

}  // namespace
}  // namespace rotor::app
