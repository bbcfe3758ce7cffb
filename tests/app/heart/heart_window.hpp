#pragma once

#include "app/panels/heart/heart_panel.hpp"
#include "tests/app/window_driver.hpp"

namespace rotor::test {

inline constexpr const char* tissue = "Tissue##picture";

// A scenario in which nothing happens by itself.
inline constexpr const char* quiet_toml =
    "version = 1\ntitle = \"Quiet\"\nn = 101\nlength = 0.5\n[start]\nkind = \"rest\"\n";

class HeartWindow : public WindowDriver {
 public:
  using WindowDriver::WindowDriver;

  app::heart::HeartPanel& panel() { return dynamic_cast<app::heart::HeartPanel&>(application().panel()); }
  const cardiac::Snapshot& snapshot() { return panel().heart().snapshot(); }
  const cardiac::Snapshot::Lane& lane() { return snapshot().main(); }
  double time() { return lane().run_state.time; }

  void settle() {
    until([&] { return panel().heart().client.settled(); });
    frames(1);
  }

  void pause() {
    click("Pause");
    until([&] { return !snapshot().running; });
    settle();
  }

  void run_until(double end) {
    until([&] { return time() >= end; });
  }

  void open_quiet_tissue_and_pause() {
    drop(home().write("quiet.toml", quiet_toml));
    until([&] { return lane().scenario().title == "Quiet"; });
    pause();
  }

  // The session's own field, copied on its thread.
  cardiac::Tissue field() {
    auto copy = std::make_shared<std::optional<cardiac::Tissue>>();
    panel().heart().client.post(
        [copy](cardiac::Session& session) { *copy = session.simulation().tissue().copy_to(cardiac::host_backend()); });
    settle();
    return std::move(copy->value());
  }

  render::Rgb colour_at(ImVec2 share) {
    move_to({-1, -1});
    const ImVec2 at = point_in(tissue, share) * ImGui::GetIO().DisplayFramebufferScale;
    return picture().at(static_cast<int>(at.x), static_cast<int>(at.y));
  }
};

inline auto is_colour(render::Rgb expected) {
  return testing::Truly([expected](const render::Rgb& seen) {
    return std::ranges::equal(seen, expected, [](int a, int b) { return std::abs(a - b) <= 3; });
  });
}

inline render::Rgb colour_of_e(float e) { return render::colour_maps().front().at(e); }

}  // namespace rotor::test
