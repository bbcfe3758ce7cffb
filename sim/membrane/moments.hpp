#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

namespace rotor::membrane {

// The means and standard deviations of a row of values over many runs.
class Moments {
 public:
  void add(std::span<const double> row) {
    if (runs_++ == 0) {
      first_.assign(row.begin(), row.end());
      sums_.resize(row.size());
      squares_.resize(row.size());
    }
    // Measured from the first run, so that a small spread about a large mean is not rounded away.
    for (std::size_t i = 0; i < row.size(); ++i) {
      const double difference = row[i] - first_[i];
      sums_[i] += difference;
      squares_[i] += difference * difference;
    }
  }

  std::int64_t runs() const { return runs_; }
  double mean(std::size_t i) const { return (first_[i] * count() + sums_[i]) / count(); }
  // Of the sample; 0 for one run.
  double sd(std::size_t i) const {
    return runs_ < 2 ? 0 : std::sqrt(std::max(squares_[i] - sums_[i] * sums_[i] / count(), 0.0) / (count() - 1));
  }
  bool operator==(const Moments&) const = default;

 private:
  double count() const { return static_cast<double>(runs_); }

  std::int64_t runs_ = 0;
  std::vector<double> first_, sums_, squares_;
};

}  // namespace rotor::membrane
