#pragma once

#include <deque>

#include "app/panels/heart/heart.hpp"

namespace rotor::app::heart {

// The kernel's speed now and over the last half minute, with a mark at each change of how it is computed.
class SpeedMonitor {
 public:
  struct Mark {
    double at;
    std::string label;
  };

  void observe(const cardiac::Snapshot& snapshot);
  void draw_figures(const Heart& heart) const;
  void draw_plot(float height) const;

  const std::deque<Mark>& marks() const { return marks_; }

 private:
  struct Reading {
    double at;
    double giga_cells_per_second;
  };

  double clock_ = 0;  // seconds of running
  Stopwatch since_reading_;
  std::vector<Reading> readings_;
  std::deque<Mark> marks_;
  cardiac::Setup setup_;
  int n_ = 0;
};

}  // namespace rotor::app::heart
