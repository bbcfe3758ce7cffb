#pragma once

#include "app/panels/heart/heart_panel.hpp"
#include "sim/cardiac/model/cell_model.hpp"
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

  // The run stops itself, since a key would come later the slower the frames are.
  void play_and_pause_at(double end) {
    panel().heart().client.post([end](cardiac::Session& session) {
      if (session.simulation().time() >= end) return session.go_to(end);
      session.pacer().stop_at = end;
      session.set_running(true);
    });
    until([&] { return panel().heart().client.has_seen_commands() && !snapshot().running; });
    panel().heart().client.post([](cardiac::Session& session) { session.pacer().stop_at.reset(); });
    settle();
  }

  void run_for(double span) { play_and_pause_at(time() + span); }

  void open_quiet_tissue_and_pause() {
    drop(home().write("quiet.toml", quiet_toml));
    until([&] { return lane().scenario().title == "Quiet"; });
    pause();
  }

  std::string equations() { return cardiac::equations_of(lane().scenario()); }

  // Clicks into the equations, types them anew with one change, and applies them.
  void rewrite_equations(const std::string& old, const std::string& with) {
    std::string text = equations();
    text.replace(text.find(old), old.size(), with);
    click("Code", {0.5F, 0.1F});
    until([] { return ImGui::GetIO().WantTextInput; });
    press(ImGuiMod_Ctrl | ImGuiKey_A);
    ImGui::GetIO().AddInputCharactersUTF8(text.c_str());
    frames(2);
    press(ImGuiMod_Ctrl | ImGuiKey_Enter);
    until([&] { return !panel().editor().busy() && !ImGui::GetIO().WantTextInput; });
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
