#pragma once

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
};

Sample sample_of(double time, const Signals& signals, std::size_t probes);

struct TipCount {
  double time;
  double tips;
};

// What has been measured during a run: the latest samples in full, and the tip count from the beginning.
class Traces {
 public:
  static constexpr std::size_t max_samples = 100'000;

  void add(double time, const Signals& signals, std::span<const Point> probes);
  void add_tip_count(double time, int tips);
  void drop_after(double time);

  std::vector<Sample> between(double from, double to) const;
  const std::vector<TipCount>& tip_counts() const { return tip_counts_; }

 private:
  std::deque<Sample> samples_;
  std::vector<Point> probes_;
  std::vector<TipCount> tip_counts_;
};

std::string csv_row(const Sample& sample);
// With its header.
std::string traces_csv(std::span<const Sample> samples);

}  // namespace rotor::cardiac
