#pragma once

#include <cmath>
#include <deque>
#include <span>
#include <string>
#include <vector>

#include "sim/cardiac/model/shape.hpp"
#include "sim/cardiac/tissue/readings.hpp"

namespace rotor::cardiac {

// A value that was not measured at this time is NaN.
struct Sample {
  double time;
  double ecg;
  double tips;
  std::array<double, max_probes> e;
  std::array<double, max_probes> r;
  std::array<Surroundings, max_probes> around;
  double filament_length = NAN;
};

Sample sample_of(double time, const Signals& signals, std::size_t probes);

struct TipCount {
  double time;
  double tips;                 // or filaments
  double filament_length = 0;  // in the model's unit
};

// What has been measured during a run: the latest samples in full, and the tip count from the beginning.
class Traces {
 public:
  static constexpr std::size_t max_samples = 100'000;

  void add(double time, const Signals& signals, std::span<const Point> probes);
  void add_tip_count(double time, int tips, double filament_length = 0);
  void drop_after(double time);

  std::vector<Sample> between(double from, double to) const;
  const std::vector<TipCount>& tip_counts() const { return tip_counts_; }

 private:
  std::deque<Sample> samples_;
  std::vector<Point> probes_;
  std::vector<TipCount> tip_counts_;
};

// A volume's have one more column.
std::string csv_row(const Sample& sample, bool of_volume = false);
// With its header.
std::string traces_csv(std::span<const Sample> samples, bool of_volume = false);

}  // namespace rotor::cardiac
