#include "sim/cardiac/live/space_time.hpp"

#include "sim/cardiac/live/beats.hpp"

namespace rotor::cardiac {
namespace {

constexpr int max_columns = 8 * SpaceTimePlot::columns;  // enough to rewind a while

constexpr SpaceTimePlot::Column unknown_column = [] {
  SpaceTimePlot::Column column{};
  column.fill(SpaceTimePlot::unknown);
  return column;
}();

SpaceTimePlot::Column column_of(const LineProfile& profile) {
  SpaceTimePlot::Column column{};
  std::ranges::transform(profile, column.begin(), [](float share) {
    return std::isnan(share) ? SpaceTimePlot::scar
                             : static_cast<std::uint8_t>(std::clamp(share, 0.0F, 1.0F) * (SpaceTimePlot::scar - 1));
  });
  return column;
}

}  // namespace

void SpaceTimeRecorder::observe(Simulation& simulation) {
  const Scenario& scenario = simulation.scenario();
  const double column_time = recent_time(scenario) / SpaceTimePlot::columns;
  if (scenario.line != line_ || column_time != column_time_) columns_.clear();
  line_ = scenario.line;
  column_time_ = column_time;
  if (!line_) return;

  const long long now = column_at(simulation.time());
  if (columns_.empty() || now < first_ || now - first_ > 2LL * max_columns) {
    columns_.clear();
    first_ = now;
  }
  const long long missing = now - first_ + 1 - std::ssize(columns_);
  if (missing == 0) return;
  const SpaceTimePlot::Column column = column_of(simulation.along(*line_));
  const bool has_gap = static_cast<double>(missing) * column_time > max_sample_gap * scenario.scales().time;
  columns_.resize(now - first_ + 1, has_gap ? unknown_column : column);
  columns_.back() = column;
  for (; std::ssize(columns_) > max_columns; ++first_) columns_.pop_front();
}

SpaceTimePlot SpaceTimeRecorder::plot(double now) const {
  if (!line_) return {};
  const long long begin = std::max(column_at(now) + 1 - SpaceTimePlot::columns, 0LL),
                  end = begin + SpaceTimePlot::columns;
  SpaceTimePlot plot{{static_cast<double>(begin) * column_time_, static_cast<double>(end) * column_time_}};
  for (long long column = begin; column < end; ++column) {
    const bool known = column >= first_ && column < first_ + std::ssize(columns_) && column <= column_at(now);
    plot.values.push_back(known ? columns_[column - first_] : unknown_column);
  }
  return plot;
}

}  // namespace rotor::cardiac
