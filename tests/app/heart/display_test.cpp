#include <cstring>
#include <future>

#include "tests/app/heart/heart_window.hpp"

namespace rotor::test {
namespace {
using namespace cardiac;

// Pauses on a frame that stepping drew, so that no separate drawing can hide a fault of the kernel's own.
void expect_texture_to_equal_field(HeartWindow& window, const std::string& kernel, int n) {
  app::heart::SessionClient& client = window.panel().heart().client;
  client.post([=](Session& session) {
    session.configure([&](Simulation& simulation) {
      simulation.set_setup({kernel});
      simulation.set_grid_size(n);
    });
    session.set_running(true);
  });
  window.until([&] {
    return window.snapshot().running && window.lane().setup.kernel == kernel && client.picture() &&
           client.picture()->format.n == n;
  });
  const Checkpoint start = [&] {
    std::promise<Checkpoint> checkpoint;
    client.post([&](Session& session) { checkpoint.set_value(session.simulation().checkpoint(host_backend())); });
    return checkpoint.get_future().get();
  }();
  window.until([&] { return window.lane().run_state.steps > start.run_state.steps + 30; });
  std::vector<Texel> texels(static_cast<std::size_t>(n) * n);
  ASSERT_EQ(client.picture()->texture.width(), n);
  client.picture()->texture.download(texels.data());

  Simulation again(start, {kernel});
  again.advance(window.lane().run_state.steps - start.run_state.steps);
  std::vector<Texel> expected(texels.size());
  again.draw({n, 1, 0, expected.data()});
  EXPECT_EQ(std::memcmp(texels.data(), expected.data(), texels.size() * sizeof(Texel)), 0) << kernel << " at n = " << n;
}

TEST(HeartDisplay, TheTextureEqualsTheFieldOnTheCpu) {
  HeartWindow window({.scenario = "anchored"});
  expect_texture_to_equal_field(window, "cpu", 203);
}

TEST(HeartDisplay, TheTextureEqualsTheFieldThroughInterop) {
  SKIP_WITHOUT_GPU();
  for (const char* scenario : {"stable", "anchored"}) {
    HeartWindow window({.scenario = scenario});
    const std::string reason = window.panel().heart().client.no_interop_reason();
    SKIP_GPU_TEST_IF(reason, "CUDA-GL interop");
    for (const auto& [kernel, n] :
         {std::pair{"v1", 203}, {"v4", 301}, {"v5", 203}, {"v5", 517}, {"v5", 2048}, {"v5", 2049}}) {
      expect_texture_to_equal_field(window, kernel, n);
      EXPECT_TRUE(window.panel().heart().client.picture()->format.shared);
    }
    // Whole passes, which the strip kernel itself draws.
    window.press(ImGuiKey_F);
    expect_texture_to_equal_field(window, "v5", 3001);
    EXPECT_THAT(window.panel().status(), testing::HasSubstr("CUDA-GL interop"));
  }
}

TEST(HeartDisplay, WithoutInteropItCopiesAndSaysSo) {
  SKIP_WITHOUT_GPU();
  setenv("ROTOR_NO_INTEROP", "1", 1);
  HeartWindow window;
  unsetenv("ROTOR_NO_INTEROP");
  expect_texture_to_equal_field(window, "v5", 203);
  EXPECT_THAT(window.panel().status(), testing::HasSubstr("the picture is copied"));
}

TEST(HeartDisplay, KeepsDrawingAndAnsweringWhileTheLabIsStuckInAStep) {
  HeartWindow window;
  window.run_until(1);
  std::promise<void> release;
  window.panel().heart().client.post([stuck = release.get_future().share()](Session&) { stuck.wait(); });
  window.click("Kernel");
  window.click("serial");
  EXPECT_TRUE(window.shows("f64"));
  release.set_value();
  window.until([&] { return window.lane().setup.kernel == "serial"; });
}

TEST(HeartDisplay, AGridFinerThanTheScreenIsAveraged) {
  HeartWindow window;
  window.open_quiet_tissue_and_pause();
  constexpr int n = 3000;
  window.panel().heart().client.edit([](Simulation& simulation) {
    simulation.set_grid_size(n);
    for (int x = 0; x < n; x += 2) simulation.stimulate(Shape::box({1.0 * x / n, 0}, {(x + 1.0) / n, 1}));
  });
  window.until([&] { return window.lane().scenario().n == n; });
  window.settle();
  EXPECT_TRUE(window.shows("Too fine"));
  const render::Image picture = window.picture();
  const ImVec2 at = window.point_in(tissue, {0.2F, 0.3F});
  std::vector<int> greens(100);
  for (int i = 0; i < 100; ++i) greens[i] = picture.at(static_cast<int>(at.x) + i, static_cast<int>(at.y))[1];
  EXPECT_LT(std::ranges::max(greens) - std::ranges::min(greens), 60) << "unfiltered stripes would differ by 230";
}

}  // namespace
}  // namespace rotor::test
