#pragma once

#include "app/panels/membrane/controller.hpp"

namespace rotor::app::psys {

// A slider for each variable of the running model. Moving one builds the system again.
class VariableSliders {
 public:
  explicit VariableSliders(Controller& controller) : controller_(controller) {}

  // Once a frame, if there is a snapshot.
  void update();
  // Into the current window.
  void draw();
  // For the keys: the variable that they act on, and a move by a tenth of its range or less.
  void choose_next() { chosen_ = sliders_.empty() ? 0 : (chosen_ + 1) % sliders_.size(); }
  void nudge(int direction);

 private:
  struct Slider {
    Variable variable;  // as the file has it
    VariableRange range;
  };

  double value_of(const Slider& slider) const;
  void set(const Slider& slider, double value, bool exactly = false);

  Controller& controller_;
  SharedProblem followed_;
  std::vector<Slider> sliders_;
  std::size_t chosen_ = 0;
};

}  // namespace rotor::app::psys
