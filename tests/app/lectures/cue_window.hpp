#pragma once

#include "tests/app/lectures/lecture.hpp"

namespace rotor::test {

// A window that is driven by a clicker.
class CueWindow : public Lecture {
 public:
  using Lecture::Lecture;

  app::lecture::Lecture& lecture() { return application().lecture(); }
  const app::lecture::Cue& cue() { return lecture().file().cues.at(lecture().position()); }

  void await_cue() {
    until([&] { return !lecture().is_preparing(application().panel().name()); }, 300);
    frames(1);
  }

  void turn_page(ImGuiKey key = ImGuiKey_PageDown) {
    press(key);
    await_cue();
  }

  std::filesystem::path open_cues(const std::string& cues) {
    std::filesystem::path file = home().write("talk.toml", "version = 1\ntitle = \"Talk\"\n" + cues);
    drop(file);
    await_cue();
    return file;
  }

  // Sees the cue's run through to its stop, faster than a class would.
  void play_out() {
    if (!cue().until) return;
    if (application().panel().name() == "heart")
      panel().heart().client.post(
          [](cardiac::Session& session) { session.go_to(session.pacer().stop_at.value_or(0)); });
    const app::lecture::Playback playback = application().panel().cue_controls().playback;
    if (application().panel().name() != "heart") playback.go_to(*cue().until);
    frames(2);
    until([&] { return !playback.playing() && application().panel().cue_controls().settled(); }, 300);
  }
};

}  // namespace rotor::test
