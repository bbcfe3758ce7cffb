#include "sim/cardiac/live/traces.hpp"

#include <fmt/format.h>

#include <cmath>

namespace rotor::cardiac {

Sample sample_of(double time, const Signals& signals, std::size_t probes) {
  Sample sample{time, signals.ecg, NAN};
  sample.around = signals.around;
  for (std::size_t i = 0; i < max_probes; ++i) {
    sample.e[i] = i < probes ? signals.probes[i].e : NAN;
    sample.r[i] = i < probes ? signals.probes[i].r : NAN;
  }
  return sample;
}

void Traces::add(double time, const Signals& signals, std::span<const Point> probes) {
  for (std::size_t i = 0; i < probes_.size(); ++i) {
    const bool moved = i >= probes.size() || probes[i] != probes_[i];
    if (!moved) continue;
    for (Sample& earlier : samples_) earlier.e[i] = earlier.r[i] = NAN;
  }
  probes_.assign(probes.begin(), probes.end());
  if (samples_.size() == max_samples) samples_.pop_front();
  samples_.push_back(sample_of(time, signals, probes.size()));
}

void Traces::add_tip_count(double time, int tips, double filament_length) {
  if (!samples_.empty() && samples_.back().time == time) {
    samples_.back().tips = tips;
    samples_.back().filament_length = filament_length;
  }

  // Points get sparser as the run gets longer, so that a plot of all of it stays cheap.
  constexpr std::size_t max_points = 1000;
  if (!tip_counts_.empty() && time - tip_counts_.back().time <= (time - tip_counts_.front().time) / max_points) return;
  tip_counts_.push_back({time, static_cast<double>(tips), filament_length});
  if (tip_counts_.size() < 2 * max_points) return;
  const double spacing = (time - tip_counts_.front().time) / max_points;
  std::vector<TipCount> thinned{tip_counts_.front()};
  for (const TipCount& count : tip_counts_) {
    if (count.time - thinned.back().time >= spacing) thinned.push_back(count);
  }
  tip_counts_ = std::move(thinned);
}

void Traces::drop_after(double time) {
  while (!samples_.empty() && samples_.back().time > time) samples_.pop_back();
  while (!tip_counts_.empty() && tip_counts_.back().time > time) tip_counts_.pop_back();
}

std::vector<Sample> Traces::between(double from, double to) const {
  return {std::ranges::lower_bound(samples_, from, {}, &Sample::time),
          std::ranges::upper_bound(samples_, to, {}, &Sample::time)};
}

std::string csv_row(const Sample& sample, bool of_volume) {
  std::string row = fmt::format("{:.4f}", sample.time);
  const auto add = [&](double value) { row += std::isnan(value) ? "," : fmt::format(",{:.6g}", value); };
  add(sample.ecg);
  add(sample.tips);
  for (int probe = 0; probe < max_probes; ++probe) {
    add(sample.e[probe]);
    add(sample.r[probe]);
  }
  if (of_volume) add(sample.filament_length);
  return row + '\n';
}

std::string traces_csv(std::span<const Sample> samples, bool of_volume) {
  std::string csv = "time,ecg,tips";
  for (int probe = 1; probe <= max_probes; ++probe) csv += fmt::format(",probe{0}_e,probe{0}_r", probe);
  csv += of_volume ? ",filament_length\n" : "\n";
  for (const Sample& sample : samples) csv += csv_row(sample, of_volume);
  return csv;
}

}  // namespace rotor::cardiac
