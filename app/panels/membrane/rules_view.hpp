#pragma once

#include "app/panels/membrane/controller.hpp"

namespace rotor::app::psys {

// The model's rules as its source groups them, marked if they can apply and counted if they just did.
class RulesView {
 public:
  // Into the current window.
  void draw(const Snapshot& snapshot);

 private:
  // What the list was last scrolled for.
  std::shared_ptr<const RuleListing> listing_;
  std::int64_t step_ = 0;
  float height_ = 0;
};

// The first half of a step: the rules that compete, where a click chooses, and all that are selected.
void draw_selection(Controller& controller);

}  // namespace rotor::app::psys
