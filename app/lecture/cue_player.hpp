#pragma once

#include <deque>

#include "app/lecture/lecture_file.hpp"

namespace rotor::app::lecture {

// Brings a panel to what a cue describes, a key at a time and without holding up a frame. A cue may build on those
// before it, so going back, or jumping, replays them at full speed from the one that started the run.
class CuePlayer {
 public:
  explicit CuePlayer(std::span<const CuedPanel> panels) : panels_(panels), progress_(panels.size()) {}

  // With `afresh`, even a run that is there already starts again.
  void go_to(std::span<const Cue> cues, std::size_t index, bool afresh);
  // When the cues have changed.
  void forget();
  // Once a frame. It waits while another panel is in front.
  void update(const std::string& front, bool file_is_loading);
  bool is_preparing(const std::string& front) const { return is_preparing_ && panel().name == front; }

 private:
  struct Step {
    bool changes_run;
    std::function<bool()> take;  // returns whether there is an effect to wait for
  };
  struct Progress {
    std::vector<std::size_t> cues;  // that have made the panel's run, or are about to
    std::string run_title;
  };

  const CuedPanel& panel() const { return panels_[panel_]; }
  void drop_steps();
  void add_keys(const Cue& cue, Role role);
  void add_run_step(std::function<void()> action);
  void add_catching_up(const Cue& cue);
  void add_playing(const Cue& cue);

  std::span<const CuedPanel> panels_;
  std::vector<Progress> progress_;
  std::size_t panel_ = 0;
  std::deque<Step> steps_;
  bool is_preparing_ = false;
  enum class Awaited { nothing, view, run } awaited_ = Awaited::nothing;
  int frames_to_wait_ = 0;
  std::optional<double> stop_at_;
};

}  // namespace rotor::app::lecture
