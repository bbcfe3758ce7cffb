#pragma once

#include <deque>
#include <vector>

#include "sim/cardiac/tissue/readings.hpp"

namespace rotor::app::heart {

// The paths of spiral tips, found by joining each tip to the nearest like one of the frame before. Times are
// divided by the model's scale of time.
class Trails {
 public:
  static constexpr double lifetime = 90;

  struct Segment {
    cardiac::Tip from;
    cardiac::Tip to;
    double time;
  };

  void follow(double time, const std::vector<cardiac::Tip>& tips);
  const std::deque<Segment>& segments() const { return segments_; }

 private:
  std::deque<Segment> segments_;
  std::vector<cardiac::Tip> previous_;
  double time_ = 0;
};

}  // namespace rotor::app::heart
