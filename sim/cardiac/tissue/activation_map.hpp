#pragma once

#include <optional>

#include "sim/cardiac/tissue/tissue.hpp"

namespace rotor::cardiac {

// When each cell's potential rose through a level, found between looks at a tissue that are a few steps apart.
class ActivationMap {
 public:
  enum class Keeps { first, latest };

  ActivationMap(double level, Keeps keeps) : level_(level), keeps_(keeps) {}

  void observe(const Tissue& tissue, double time);
  // In the tissue's layout, and hugely negative where a cell has not fired. They are counted from the first look, so
  // that f32 holds them well.
  const Memory& times() const { return times_; }
  double first_look() const { return first_look_; }
  // For each point, between the nearest cells that have fired, or nothing if none has.
  std::vector<std::optional<double>> at(const Tissue& tissue, std::span<const Point> points) const;

 private:
  double level_;
  Keeps keeps_;
  Memory times_, before_;
  double first_look_ = 0;
  double last_look_ = 0;
};

}  // namespace rotor::cardiac
