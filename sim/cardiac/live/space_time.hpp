#pragma once

#include <cstdint>
#include <deque>
#include <optional>

#include "sim/cardiac/simulation/simulation.hpp"

namespace rotor::cardiac {

// The potential along a line, at even steps of time.
struct SpaceTimePlot {
  static constexpr int columns = 600;
  // Other values are shares of the potential's span, from 0 to 253.
  static constexpr std::uint8_t scar = 254, unknown = 255;
  using Column = std::array<std::uint8_t, line_points>;

  Span times;
  std::vector<Column> values;  // all the columns, or none if there is no line
};

// Follows the scenario's line, and starts again when that changes.
class SpaceTimeRecorder {
 public:
  // After any steps. It forgets what came later, if the run has gone back.
  void observe(Simulation& simulation);
  // Of the window of recent time that ends now, or that begins at 0 while the run is younger than that.
  SpaceTimePlot plot(double now) const;

 private:
  long long column_at(double time) const { return static_cast<long long>(time / column_time_); }

  std::optional<Line> line_;
  double column_time_ = 1;
  long long first_ = 0;
  std::deque<SpaceTimePlot::Column> columns_;
};

}  // namespace rotor::cardiac
