#include "sim/cardiac/live/speed_meter.hpp"

#include "support/sampler.hpp"

namespace rotor::cardiac {
namespace {

constexpr std::size_t first_samples = 5, max_samples = 31;

}  // namespace

void SpeedMeter::add(double seconds_per_step) {
  if (samples_.size() == max_samples) samples_.erase(samples_.begin());
  samples_.push_back(seconds_per_step);
  since_sample_.restart();
  if (samples_.size() > first_samples && since_median_.seconds() < 0.25) return;
  median_ = timing_of(samples_).median;
  since_median_.restart();
}

void SpeedMeter::offer_burst(double seconds, long long steps, int steps_per_pass, bool at_full_speed) {
  const bool whole_passes = steps % steps_per_pass == 0 || steps > 8LL * steps_per_pass;
  // A short burst that was held up also takes long, so it is judged by how long it should have taken.
  const double usual_seconds = median_ > 0 ? median_ * static_cast<double>(steps) : 0;
  if (own_bursts_only_ || (at_full_speed && whole_passes && usual_seconds >= window_sample_seconds / 2))
    add(seconds / static_cast<double>(steps));
}

void SpeedMeter::sample_if_due(const Simulation& run) {
  const double interval = std::max(samples_.size() < first_samples ? 0 : 0.3, 30 * sampling_seconds_);
  own_bursts_only_ |= run.scenario().model.has_value();
  if (run.kernel().is_emulated() || own_bursts_only_ || since_sample_.seconds() < interval) return;
  const Tissue& tissue = run.tissue();
  if (!benchmark_ || benchmark_->simulation().tissue().has_scar() != tissue.has_scar()) {
    benchmark_.reset();
    samples_.clear();
    // A step on so large a grid is a long burst by itself.
    constexpr std::size_t max_bytes = 600'000'000;
    own_bursts_only_ = tissue.bytes() > std::min(max_bytes, tissue.backend().free_memory() / 4);
    if (own_bursts_only_) return;
    benchmark_.emplace(BenchCase{run.setup(), tissue.n(), tissue.has_scar()}, window_sample_seconds / 3);
  }
  const Stopwatch clock;
  // The fastest of a few, since some find the cache cold, or a frame being drawn on the same card or cores.
  add(sample([&] { return benchmark_->sample_seconds_per_step(); }, {.count = 5, .seconds = 3 * window_sample_seconds})
          .best);
  sampling_seconds_ = clock.seconds();
}

}  // namespace rotor::cardiac
