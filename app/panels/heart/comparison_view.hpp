#pragma once

#include "app/panels/heart/tissue_widget.hpp"
#include "sim/cardiac/live/comparison.hpp"

namespace rotor::app::heart {

// The wave at full speed, beside a bar for each kernel version that has been tried. The run that it interrupts comes
// back as it was.
class ComparisonView {
 public:
  struct Bar {
    cardiac::ComparedVersion version;
    double cells_per_second = 0;  // until it has been tried
  };

  bool active() const { return active_; }
  const std::vector<Bar>& bars() const { return bars_; }
  int current() const { return current_; }
  void choose(Heart& heart, int bar);

  bool about_to_switch(const Heart& heart) const {
    return active_ ? heart.view.tab != Tab::kernel : heart.view.shown_stage() == Stage::comparison;
  }
  // Starts and ends to match the view, and takes the latest rate.
  void update(Heart& heart);
  // While it is active, these take the place of the panel's shortcuts for the same keys.
  std::vector<Shortcut> shortcuts(Heart& heart);
  void draw(Heart& heart, ui::Rect where, TissueWidget& tissue);

 private:
  void start(Heart& heart);
  void finish(Heart& heart);
  void record_rate(const cardiac::Snapshot::Lane& lane);
  void draw_headline(const Heart& heart) const;
  void draw_bars(Heart& heart, float height);

  bool active_ = false;
  bool begun_ = false;                                            // a snapshot of it has come
  std::shared_ptr<std::optional<cardiac::Session>> interrupted_;  // used on the session's thread
  std::vector<Bar> bars_;
  int current_ = 0;
  std::string conditions_;  // under which the bars were measured
};

}  // namespace rotor::app::heart
