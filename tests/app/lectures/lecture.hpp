#pragma once

#include <fmt/format.h>

#include "tests/app/heart/heart_window.hpp"

namespace rotor::test {

// The window in which a test gives one of the lectures of docs/, move by move.
class Lecture : public HeartWindow {
 public:
  explicit Lecture(std::string name, const std::string& scenario = "stable")
      : HeartWindow({.size = sizes.back(), .scenario = scenario}), name_(std::move(name)) {}

  template <class Panel>
  Panel& front() {
    return dynamic_cast<Panel&>(application().panel());
  }

  // As F11 does, but in a window that can still be resized.
  void present(bool presenting = true) {
    application().services().presenting = presenting;
    frames(2);
  }

  // What the class sees now must fit both projectors, with no complaint on it.
  void look(const std::string& scene) {
    ++looks_;
    for (const app::WindowSize size : sizes) {
      resize(size);
      move_to({-1, -1});
      EXPECT_THAT(clipped_widgets(), testing::IsEmpty()) << scene << " at " << size.height;
      snap(fmt::format("{}-{:02}-{}-{}", name_, looks_, scene, size.height));
    }
    for (const auto& notice : application().services().notices.current()) EXPECT_FALSE(notice.is_error) << notice.text;
  }

  void look_with_and_without_controls(const std::string& scene) {
    look(scene);
    present();
    look(scene + "-presented");
    present(false);
  }

  void hurry_until(double time) {
    hurry();
    run_until(time);
  }

  void pause_at(double time) {
    hurry();
    play_and_pause_at(time);
  }

  void choose_scenario(ImGuiKey key, const std::string& title) {
    press(key);
    until([&] { return lane().scenario().title == title; });
  }

 private:
  static constexpr std::array<app::WindowSize, 2> sizes{{{1920, 1080}, {1280, 720}}};

  // Fast, yet slow enough for the traces.
  void hurry() {
    panel().heart().client.post(
        [](cardiac::Session& session) { session.pacer().pace = 250 * session.simulation().scenario().scales().time; });
  }

  std::string name_;
  int looks_ = 0;
};

}  // namespace rotor::test
