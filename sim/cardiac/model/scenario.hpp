#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "sim/cardiac/model/anatomy.hpp"
#include "sim/cardiac/model/field_set.hpp"
#include "sim/cardiac/model/parameters.hpp"
#include "sim/cardiac/model/shape.hpp"

namespace rotor::cardiac {

// Excites a shape, once or as a pacemaker.
struct Stimulus {
  Shape shape;
  double at = 0;
  double every = 0;  // 0 for once
  // In a volume, it may switch on the model's own stimulus current for so long. At 0 it sets the potential.
  double duration = 0;

  // The first time later than `time` at which it fires, or infinity.
  double next_after(double time) const;
  // The same for the end of its current.
  double next_end_after(double time) const { return Stimulus{shape, at + duration, every}.next_after(time); }
  bool is_on(double time) const { return duration > 0 && next_end_after(time) < next_after(time); }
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
inline constexpr double min_dt = 1e-12, max_dt = 1e3;
inline constexpr double min_diffusion = 1e-12, max_diffusion = 1e9;

// What a model's numbers mean. As it comes, it is Aliev-Panfilov's.
struct Scales {
  std::string time_unit;  // empty for none
  std::string length_unit;
  // A power of ten that takes a time which suits Aliev-Panfilov, such as a plot's width, to one that suits the model.
  double time = 1;
  // The potential's span, in mV.
  std::optional<Span> millivolts;
};

struct CellModel;

// A model from an .mmt text, with the numbers that may change while it runs.
struct Dynamics {
  std::shared_ptr<const CellModel> cell;
  std::vector<double> constants;
  double diffusion = 0;
  double stimulus = 0;  // the potential that a stimulus sets

  bool operator==(const Dynamics&) const = default;
};

// Places whose first activation the command line reports.
struct ActivationPoints {
  static constexpr int max_points = 100;

  double level = 0;  // that the potential rises through
  std::map<std::string, Point> points;

  bool operator==(const ActivationPoints&) const = default;
};

// An experiment from its beginning; docs/files.md describes the file.
struct Scenario {
  enum class Start { crossed, rest, spiral, ring };

  static constexpr int max_scar_strokes = 10'000;
  static constexpr std::size_t max_text_bytes = 400;
  static constexpr int max_stimuli = 1'000;
  static constexpr double min_period = 1;  // for Aliev-Panfilov

  std::string title = "Untitled";
  std::string watch;
  std::string try_this;
  // Without one, it is Aliev-Panfilov with these parameters, on the hand-written kernels.
  std::optional<Dynamics> model;
  Parameters parameters;
  double longest_dt = HUGE_VAL;  // a fine grid may need shorter steps
  // These two need a model. Without an anatomy the tissue is a square sheet.
  std::optional<Anatomy> anatomy;
  Fibres fibres;
  int n = 200;
  std::optional<int> cpu_n;  // a coarser grid, which a run on the CPU starts with
  double length = 1;
  double duration = 1000;  // for the command line
  double pace = 60;        // time units a second in the window
  Start start = Start::crossed;
  double start_r = 1;
  // Of a volume's first filament. Without a centre it lies in the middle, or at a ventricle's apex.
  std::optional<Point> start_centre;
  double ring_radius = 0.25;
  std::vector<ScarStroke> scars;
  std::vector<Stimulus> stimuli;
  std::vector<Point> probes;
  std::optional<Line> line;  // of the space-time plot
  ActivationPoints activation;

  double dx() const { return length / n; }
  Extent extent() const { return anatomy ? anatomy->extent(n) : Extent{n, n}; }
  Point size() const { return anatomy ? anatomy->size : Point{1, 1}; }
  // Whether it takes the stencil that knows fibres and three dimensions.
  bool is_stepped_as_voxels() const { return anatomy || !fibres.are_isotropic(); }
  const FieldSet& fields() const;
  const Scales& scales() const;
  std::string model_title() const;

  bool operator==(const Scenario&) const = default;
};

inline Span length_limits(const Scenario& scenario) { return scenario.model ? Span{1e-6, 1e6} : Span{0.05, 100}; }

}  // namespace rotor::cardiac
