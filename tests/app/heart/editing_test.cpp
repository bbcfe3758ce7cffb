#include "sim/cardiac/files/scenario_file.hpp"
#include "tests/app/heart/heart_window.hpp"

namespace rotor::test {
namespace {

void type_into_slider(WindowDriver& window, const std::string& label, const std::string& text) {
  const ImVec2 at = window.point_in(label, {0.9F, 0.5F});
  window.drag(at, at, ImGuiMouseButton_Right);
  window.until([] { return ImGui::GetIO().WantTextInput; }, 5);
  window.type_here(text);
}

TEST(Sliders, TakeTypedValuesExactlyAndInTheirShownUnit) {
  HeartWindow window;
  type_into_slider(window, "Brush", "12.5");
  EXPECT_DOUBLE_EQ(window.panel().heart().view.brush, 0.0625);
  type_into_slider(window, "Brush", "900");
  window.await_notice("Brush: it goes from 0.6 to 60");
  type_into_slider(window, "Brush", "0,5");
  EXPECT_DOUBLE_EQ(window.panel().heart().view.brush, 0.0625);

  window.click("Model");
  type_into_slider(window, "M1", "0.1234");
  window.until([&] { return window.lane().scenario().parameters.m1 == 0.1234; });
  window.press(ImGuiKey_F10);
  window.until([&] { return window.shows("tau_close##membrane.tau_close"); });
  type_into_slider(window, "tau_close##membrane.tau_close", "20.25");
  window.until([&] { return window.lane().scenario().model.value().constants.at(3) == 20.25; });
}

TEST(Undo, TakesBackScarsPacemakersAndProbesAStrokeAtATime) {
  HeartWindow window;
  window.open_quiet_tissue_and_pause();
  const auto counts = [&] {
    window.settle();
    const cardiac::Scenario& scenario = window.lane().scenario();
    return std::tuple(!scenario.scars.empty(), scenario.stimuli.size(), scenario.probes.size());
  };
  window.press(ImGuiKey_S);
  window.drag(window.point_in(tissue, {0.3F, 0.3F}), window.point_in(tissue, {0.6F, 0.3F}));
  window.press(ImGuiKey_M);
  window.click(tissue, {0.8F, 0.8F});
  window.press(ImGuiKey_O);
  window.click(tissue, {0.2F, 0.8F});
  window.settle();
  window.click("Scars##clear");
  EXPECT_EQ(counts(), std::tuple(false, 1, 1));
  window.click("Undo");
  EXPECT_EQ(counts(), std::tuple(true, 1, 1));
  EXPECT_THAT(window.colour_at({0.45F, 0.3F}), is_colour(render::scar_colour));
  for (const auto& expected : {std::tuple(true, 1, 0), std::tuple(true, 0, 0), std::tuple(false, 0, 0)}) {
    window.press(ImGuiMod_Ctrl | ImGuiKey_Z);
    EXPECT_EQ(counts(), expected);
  }
  EXPECT_FALSE(window.field().has_scar());
  window.press(ImGuiMod_Ctrl | ImGuiKey_Z);
  window.await_notice("nothing to undo");
  window.press(ImGuiMod_Ctrl | ImGuiKey_Y);
  window.press(ImGuiMod_Ctrl | ImGuiMod_Shift | ImGuiKey_Z);
  EXPECT_EQ(counts(), std::tuple(true, 1, 0));
}

TEST(Scenarios, AreNamedAndCaptionedWhenSaved) {
  HeartWindow window;
  window.click("Export");
  window.click("Save scenario");
  window.frames(2);
  window.snap("save-scenario");
  ImGui::GetIO().AddInputCharactersUTF8("../Week \"3\"");
  window.frames(2);
  window.type("What to watch", "100% {of} it");
  window.await_notice("week-3.toml");
  const cardiac::Scenario saved = cardiac::read_scenario_file(window.exported().at(0));
  EXPECT_EQ(saved.title, "../Week \"3\"");
  EXPECT_EQ(saved.watch, "100% {of} it");
}

TEST(Scenarios, ReloadWhenTheirFileIsSavedUntilAnotherIsChosen) {
  HeartWindow window;
  const auto save = [&](const std::string& rest) { return window.home().write("mine.toml", "version = 1\n" + rest); };
  window.drop(save("n = 50\n"));
  save("n = 60\n");
  window.until([&] { return window.lane().scenario().n == 60; });
  save("n = sixty\n");
  window.await_notice("mine.toml:2:");
  save("n = 70\n");
  window.until([&] { return window.lane().scenario().n == 70; });
  window.press(ImGuiKey_3);
  EXPECT_TRUE(window.panel().heart().scenario_file.file().empty());
}

}  // namespace
}  // namespace rotor::test
