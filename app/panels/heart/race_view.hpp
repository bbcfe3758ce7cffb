#pragma once

#include "app/panels/heart/tissue_widget.hpp"

namespace rotor::app::heart {

// Two versions side by side. The race runs while this is on the stage.
class RaceView {
 public:
  RaceView();

  const std::array<std::string, 2>& kernels() const { return kernels_; }
  void choose(Heart& heart, const std::array<std::string, 2>& kernels);
  // Starts or ends the race to match the stage.
  void update(Heart& heart);
  void draw(Heart& heart, ui::Rect where, TissueWidget& tissue);

 private:
  void start(Heart& heart) const;
  void draw_lane(Heart& heart, ui::Rect where, TissueWidget& tissue, int lane);

  std::array<std::string, 2> kernels_;
  bool on_stage_ = false;
  bool was_racing_ = false;
};

}  // namespace rotor::app::heart
