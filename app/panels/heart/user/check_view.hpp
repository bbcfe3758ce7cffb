#pragma once

#include "app/panels/heart/tissue_widget.hpp"
#include "app/panels/heart/user/live_difference.hpp"
#include "app/panels/heart/warp/warp_view.hpp"

namespace rotor::app::heart {

// A user's source with the findings in it, beside the wave that it drives and the cells that it gets wrong.
class CheckView {
 public:
  explicit CheckView(WarpView& warp) : warp_(warp) {}

  const LiveDifference& difference() const { return difference_; }

  void show_guilty_thread(Heart& heart);
  std::vector<Shortcut> shortcuts(Heart& heart);
  void draw(Heart& heart, ui::Rect where, TissueWidget& tissue);

 private:
  void follow_chosen_version(const Heart& heart);
  void draw_headline(const Heart& heart) const;
  void draw_source(Heart& heart);
  void draw_pictures(Heart& heart, ui::Rect where, TissueWidget& tissue);
  void draw_evidence(Heart& heart);

  WarpView& warp_;
  LiveDifference difference_;
  std::shared_ptr<const check::Result> version_;
  int finding_ = 0;
};

}  // namespace rotor::app::heart
