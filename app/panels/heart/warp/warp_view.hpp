#pragma once

#include "app/panels/heart/heart.hpp"
#include "sim/cardiac/measure/accesses.hpp"
#include "support/synchronized.hpp"
#include "support/worker.hpp"

namespace rotor::app::heart {

// Steps one warp of one block through a version's source, as the emulator runs it.
class WarpView {
 public:
  // What to emulate.
  struct Request {
    cardiac::Setup setup;
    int n = 0;
    cardiac::Point cell;
    bool table = false;  // of every version's counts, in place of a trace
    bool operator==(const Request&) const = default;
  };

  struct Result {
    Request request;
    std::vector<cardiac::LaunchTrace> launches;
    std::vector<std::pair<std::string, cardiac::AccessCounts>> counts;
    std::string error;
  };

  // A line that the warp carries out, in one of the launches of a pass.
  struct Step {
    const cardiac::LaunchTrace* launch;
    const emulator::LineStep* line;
  };

  // Whether what was asked for is still being emulated.
  bool busy() const { return requested_ && (!shown_ || shown_->request != *requested_); }
  const std::vector<Step>& steps() const { return steps_; }
  int position() const { return position_; }
  const Result* result() const { return shown_.get(); }

  // Once a frame, whether it is on the stage or not.
  void update(const Heart& heart);
  std::vector<Shortcut> shortcuts(Heart& heart);
  void draw(Heart& heart, ui::Rect where);

 private:
  void choose_version(Heart& heart, int index);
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
  bool table_ = false;
  int warp_ = 0;
  int position_ = 0;
  std::vector<Step> steps_;  // of that warp, in shown_

  std::optional<Request> requested_;
  std::shared_ptr<const Result> shown_;
  Synchronized<std::shared_ptr<const Result>> finished_;
  Worker worker_{nullptr};  // its commands put errors in their results
};

}  // namespace rotor::app::heart
