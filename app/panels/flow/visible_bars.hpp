#pragma once

#include <span>
#include <vector>

namespace rotor::app::dataflow {

// Part of a lane of the timeline, from its first column of pixels to just past its last.
struct Bar {
  int lane;
  int begin;
  int end;
  int item;  // what it stands for

  bool operator==(const Bar&) const = default;
};

// What is left to see when each bar covers those before it: at most one piece for each pixel, however many they are.
// Bars must lie within the lanes and columns.
std::vector<Bar> visible_pieces(std::span<const Bar> bars, int lanes, int columns);

}  // namespace rotor::app::dataflow
