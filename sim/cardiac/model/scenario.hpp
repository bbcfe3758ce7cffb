#pragma once

#include <string>
#include <vector>

#include "sim/cardiac/model/parameters.hpp"
#include "sim/cardiac/model/shape.hpp"

namespace rotor::cardiac {

// Sets E to 1 in a shape, once or as a pacemaker.
struct Stimulus {
  Shape shape;
  double at = 0;
  double every = 0;  // 0 for once

  // The first time later than `time` at which it fires, or infinity.
  double next_after(double time) const;
  bool operator==(const Stimulus&) const = default;
};

// Strokes apply in order, so a later one may erase an earlier one.
struct ScarStroke {
  Shape shape;
  bool erase = false;

  bool operator==(const ScarStroke&) const = default;
};

inline constexpr int min_grid_size = 3;
inline constexpr int max_grid_size = 1'000'000;
void check_grid_size(long long n);

// An experiment from its beginning; docs/files.md describes the file.
struct Scenario {
  enum class Start { crossed, rest };

  static constexpr int max_scar_strokes = 10'000;
  static constexpr int max_stimuli = 1'000;
  static constexpr double min_period = 1;

  std::string title = "Untitled";
  std::string watch;
  std::string try_this;
  Parameters parameters;
  int n = 200;
  double length = 1;
  double duration = 1000;  // for the command line
  double pace = 60;        // time units a second in the window
  Start start = Start::crossed;
  double start_r = 1;
  std::vector<ScarStroke> scars;
  std::vector<Stimulus> stimuli;
  std::vector<Point> probes;

  bool operator==(const Scenario&) const = default;
};

}  // namespace rotor::cardiac
