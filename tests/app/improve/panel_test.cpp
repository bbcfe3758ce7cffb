#include "app/panels/improve/improve_panel.hpp"
#include "sim/improve/record_file.hpp"
#include "support/files.hpp"
#include "tests/app/heart/heart_window.hpp"
#include "tests/sim/improve/fixtures.hpp"

namespace rotor::app::evolution {
namespace {
using testing::HasSubstr;
using testing::IsEmpty;

class EvolutionWindow : public test::HeartWindow {
 public:
  explicit EvolutionWindow(WindowSize size = {1280, 720}) : HeartWindow({.size = size}) {
    click("Evolution");
    improve_panel = &dynamic_cast<ImprovePanel&>(application().panel());
  }

  Evolution& evolution() const { return improve_panel->evolution(); }
  ImprovePanel* improve_panel;
};

TEST(EvolutionPanel, ReplaysARecordingLabelledWithItsCard) {
  EvolutionWindow window({1920, 1080});
  const Evolution& evolution = window.evolution();
  EXPECT_EQ(evolution.recorded(), !improve::search_unavailable_reason().empty());
  window.snap("evolution-1-first");
  window.click("Built-in search");
  window.until([&] { return evolution.generation() >= 2; });
  window.press(ImGuiKey_Space);
  EXPECT_FALSE(window.improve_panel->animating());
  EXPECT_THAT(window.improve_panel->status(), HasSubstr("Recorded on NVIDIA H100"));
  EXPECT_EQ(evolution.winner(), nullptr);

  const int paused_at = evolution.generation();
  window.press(ImGuiKey_RightArrow);
  EXPECT_EQ(evolution.generation(), paused_at + 1);
  const auto& generations = evolution.record()->generations;
  const auto edited = std::ranges::find_if(generations, [](const auto& each) { return !each.best.edits.empty(); });
  ASSERT_NE(edited, generations.end());
  window.evolution().scrub_to(static_cast<int>(edited - generations.begin()));
  window.frames(2);
  EXPECT_TRUE(window.shows("Diff"));
  window.snap("evolution-2-midway");
  window.click("Generation", {0.999F, 0.5F});
  ASSERT_NE(evolution.winner(), nullptr);
  EXPECT_EQ(window.shows("Diff"), !evolution.best().edits.empty());
  window.snap("evolution-3-winner");
  window.click("Source");
  EXPECT_TRUE(window.shows("Code"));
  window.snap("evolution-4-source");
  window.press(ImGuiKey_G);
  EXPECT_FALSE(window.shows("Code"));
  window.snap("evolution-4-then-method");
}

TEST(EvolutionPanel, FitsASmallScreenInBothThemesAndPresents) {
  EvolutionWindow window;
  EXPECT_THAT(window.clipped_widgets(), IsEmpty());
  window.click("Built-in search");
  window.click("Generation", {0.999F, 0.5F});
  window.press(ImGuiKey_L);
  EXPECT_THAT(window.clipped_widgets(), IsEmpty());
  window.snap("evolution-5-small");
  window.application().services().presenting = true;
  window.frames(2);
  EXPECT_TRUE(window.shows("Speeds"));
  EXPECT_FALSE(window.shows("Built-in search"));
}

TEST(EvolutionPanel, SavesASearchThatOpensAgainAndRefusesADamagedOne) {
  EvolutionWindow window;
  window.click("Built-in search");
  window.click("Save search");
  window.click("Save PNG");
  const auto files = window.exported();
  ASSERT_EQ(files.size(), 2);
  EXPECT_GT(test::read_png(files[0]).width, 800);
  const std::string saved = read_file(files[1], 1 << 24);
  EXPECT_EQ(saved, improve::encode_record(improve::built_in_record()));

  const improve::Record* const before = window.evolution().record();
  window.drop(window.home().write("cut.evolution", saved.substr(0, saved.size() / 2)));
  EXPECT_THAT(window.await_notice("cut.evolution"), HasSubstr("line 1"));
  EXPECT_EQ(window.evolution().record(), before);
  window.click("Heart");
  window.drop(files[1]);
  EXPECT_EQ(&window.application().panel(), window.improve_panel);
  EXPECT_TRUE(window.evolution().moving());
}

TEST(EvolutionPanel, SaysWhyItCannotSearch) {
  if (improve::search_unavailable_reason().empty()) GTEST_SKIP() << "this computer can search";
  EvolutionWindow window;
  window.press(ImGuiKey_S);
  EXPECT_THAT(window.await_notice("a search needs"), HasSubstr(improve::search_unavailable_reason()));
  EXPECT_NE(window.evolution().record(), nullptr);
}

TEST(EvolutionPanel, PausesASearchOnRequestAndBehindAnotherPanel) {
  EvolutionWindow window;
  Evolution& evolution = window.evolution();
  evolution.start_with([](const improve::Plan& plan, improve::Control& control, const improve::Observer& observe) {
    improve::FakeEvaluator evaluator;
    return run_search({plan, "Pretend"}, {}, evaluator, control,
                      [&](const improve::Record& record, improve::Phase phase) {
                        observe(record, phase);
                        std::this_thread::sleep_for(std::chrono::milliseconds(20));
                      });
  });
  window.until([&] { return evolution.generation() >= 3; });
  EXPECT_THAT(window.clipped_widgets(), IsEmpty());
  window.click("Pause");
  const double seconds = evolution.seconds();
  window.click("Heart");
  window.click("Evolution");
  EXPECT_EQ(evolution.seconds(), seconds);
  window.click("Play");
  window.click("Heart");
  const double hidden_at = evolution.seconds();
  EXPECT_GT(hidden_at, seconds);
  window.frames(5);
  EXPECT_EQ(evolution.seconds(), hidden_at) << "it must not time kernels beside the heart";

  window.drop("tests/data/improve/version-1.evolution");
  window.await_notice("a search is on");
  window.click("Evolution");
  window.click("Finish now");
  window.await_notice("The winner is now");
  EXPECT_NE(evolution.winner(), nullptr);
  EXPECT_THAT(window.improve_panel->status(), HasSubstr("Run here on Pretend"));

  window.click("Built-in search");
  EXPECT_THAT(window.improve_panel->status(), HasSubstr("Recorded on"));
  window.click("Last search");
  EXPECT_THAT(window.improve_panel->status(), HasSubstr("Run here on Pretend"));
}

}  // namespace
}  // namespace rotor::app::evolution
