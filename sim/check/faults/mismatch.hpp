#pragma once

#include "sim/check/run/emulation.hpp"

namespace rotor::check {

// Where two results differ.
struct Difference {
  std::vector<Cell> cells;  // in E or R, row by row
  bool in_e = false;
  bool in_r = false;
  double largest = 0;  // among all cells; infinite for a NaN

  explicit operator bool() const { return !cells.empty(); }
};

Difference difference_between(const Arrays& one, const Arrays& other, double tolerance);

// A version against `serial` at one size, from random fields and parameters.
struct Comparison {
  BlockShape block;
  int n = 0;
  int step = 1;  // the first that differs
  Difference difference;
};

// Says what the comparisons that differ have in common. There must be one.
Finding explain_mismatch(const Version& version, const std::vector<Comparison>& comparisons,
                         const std::stop_token& stop);

}  // namespace rotor::check
