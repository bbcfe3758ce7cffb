#include <latch>

#include "sim/cardiac/files/scenario_file.hpp"
#include "tests/app/heart/heart_window.hpp"

namespace rotor::test {
namespace {
using testing::HasSubstr;

// Its files take as long to read as the test likes.
class SlowPanel final : public app::FilePanel {
 public:
  Show read(const std::filesystem::path& file) override {
    readable.wait();
    return [this, file](const Loading&) { shown.push_back(file); };
  }

  std::string name() const override { return "slow"; }
  std::string title() const override { return "Slow"; }
  std::vector<std::string> extensions() const override { return {".slow"}; }
  void draw(app::ui::Rect) override {}
  bool animating() const override { return false; }
  void set_visible(bool) override {}
  std::vector<app::Shortcut> shortcuts() override { return {}; }
  std::string status() const override { return {}; }

  std::latch readable{1};
  std::vector<std::string> shown;
};

TEST(Loading, WaitsForNoFileKeepsTheOrderAndDropsWhatWasCancelled) {
  WindowDriver window;
  SlowPanel panel;
  app::FileLoader loader(window.application().services().notices);
  loader.start(panel, "cancelled.slow");
  EXPECT_EQ(loader.update(), nullptr);
  loader.cancel();
  EXPECT_FALSE(loader.busy());
  loader.start(panel, "first.slow");
  loader.start(panel, "second.slow");
  panel.readable.count_down();
  window.until([&] { return loader.update() == nullptr && !loader.busy(); });
  EXPECT_THAT(panel.shown, testing::ElementsAre("first.slow", "second.slow"));
}

TEST(Loading, ThousandsOfScarsShowAsLoadingAndCanBeCancelled) {
  std::string toml = "version = 1\ntitle = \"Scarred\"\nn = 2000\nlength = 10\n";
  for (int scar = 0; scar < 10'000; ++scar) toml += "[[scar]]\ncentre = [0.5, 0.5]\nradius = 0.5\n";
  HeartWindow window({.size = {1920, 1080}, .setup = {"cpu"}});
  window.drop_without_waiting(window.home().write("scarred.toml", toml));
  window.until([&] { return window.shows("Cancel##loading") && !window.panel().heart().client.settled(); });
  window.snap("loading");
  window.press(ImGuiKey_Escape);
  window.await_notice("Stopped loading scarred.toml");
  EXPECT_FALSE(window.shows("Cancel##loading"));
  window.run_until(window.time() + 5);
  EXPECT_EQ(window.lane().scenario().title, "Stable spiral");
}

TEST(Loading, AScarredScenarioStartsAsOnTheCommandLine) {
  const cardiac::Scenario scenario = cardiac::load_scenario("anchored");
  HeartWindow window({.setup = {"serial"}});
  window.drop(window.home().write("anchored.toml", cardiac::scenario_to_toml(scenario)));
  window.until([&] { return window.lane().scenario() == scenario && window.time() > 1; });
  window.pause();
  cardiac::Simulation expected(scenario, window.lane().setup);
  expected.advance(window.lane().run_state.steps);
  EXPECT_TRUE(window.field().packed() == expected.tissue().packed());
}

TEST(Loading, ABadFileFromTheCommandLineIsBadInput) {
  WindowDriver window;
  for (const char* name : {"bad.toml", "bad.rotor", "bad.flow", "bad.evolution"}) {
    EXPECT_THAT(refusal([&] { window.application().open_and_wait(window.home().write(name, "[")); }), HasSubstr(name));
  }
}

}  // namespace
}  // namespace rotor::test
