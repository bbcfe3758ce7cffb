#pragma once

#include "app/panels/heart/heart.hpp"
#include "app/panels/heart/warp/request.hpp"
#include "support/synchronized.hpp"
#include "support/worker.hpp"

namespace rotor::app::heart {

// Steps one warp of one block through a version's source, as the emulator runs it.
class WarpView {
 public:
  // A line that the warp carries out, in one of the launches of a pass.
  struct Step {
    const cardiac::LaunchTrace* launch;
    const emulator::LineStep* line;
  };

  // Whether what was asked for is still being emulated.
  bool busy() const { return requested_ && (!shown_ || shown_->request != *requested_); }
  const std::vector<Step>& steps() const { return steps_; }
  int position() const { return position_; }
  const WarpResult* result() const { return shown_.get(); }

  int warp() const { return warp_; }
  const std::string& version() const { return version_; }
  void choose_version(Heart& heart, const std::string& version);
  // To the step on that line of the source which has the most accesses. Throws InputError if the warp has none there.
  void go_to_line(int line);

  // Opens at the thread and line of a finding that has a witness.
  void show_finding(std::shared_ptr<const check::Result> version, int finding, const std::string& name);
  // Once a frame, whether it is on the stage or not.
  void update(const Heart& heart);
  std::vector<Shortcut> shortcuts(Heart& heart);
  void draw(Heart& heart, ui::Rect where);

  bool shows_table = false;

 private:
  void go_to_guilty_thread();
  // Or -1.
  int guilty_lane() const;
  void choose_warp(int warp);
  void move_by(int steps);
  int warps() const;
  void draw_buttons(Heart& heart);
  void draw_step_buttons();
  void draw_block_picker(Heart& heart, ui::Rect where);
  void draw_step(const Step& step) const;

  std::string version_ = "v3";
  std::string running_;
  cardiac::Point cell_{0.5, 0.5};
  std::shared_ptr<const check::Result> accused_;
  const check::Finding* finding_ = nullptr;  // of that version
  int warp_ = 0;
  int position_ = 0;
  std::vector<Step> steps_;  // of that warp, in shown_

  std::optional<WarpRequest> requested_;
  std::shared_ptr<const WarpResult> shown_;
  Synchronized<std::shared_ptr<const WarpResult>> finished_;
  Worker worker_{nullptr};  // its commands put errors in their results
};

}  // namespace rotor::app::heart
