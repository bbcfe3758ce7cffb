#pragma once

#include <algorithm>
#include <cmath>

namespace rotor::app::serve {

// The JPEG quality of what moves. It gives way on a slow link, where more pictures are worth more than finer ones.
class MovingQuality {
 public:
  static constexpr int best = 72, worst = 20;

  // From sending a picture to hearing that it was drawn. The shortest is the link's own delay, which no quality
  // changes.
  void observe(double seconds) {
    shortest_ = std::min(shortest_, seconds);
    const double wait = seconds - shortest_;
    value_ = std::clamp(value_ + (wait > 0.16 ? -4 : wait < 0.1 ? 1 : 0), worst, best);
  }
  int value() const { return value_; }

 private:
  double shortest_ = HUGE_VAL;
  int value_ = best;
};

}  // namespace rotor::app::serve
