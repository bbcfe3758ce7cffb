#include "app/panels/heart/trails.hpp"

#include <cmath>

namespace rotor::app::heart {

void Trails::follow(double time, const std::vector<cardiac::Tip>& tips) {
  constexpr double min_gap = 0.8,
                   max_gap = 12;  // in time; beyond it a tip has moved too far to be known again
  constexpr float reach = 0.04F;
  constexpr std::size_t max_segments = 5000, max_tips = 400;
  if (time >= time_ && time - time_ < min_gap) return;
  if (time < time_ || time - time_ > max_gap || tips.size() > max_tips) *this = {};

  for (const cardiac::Tip& tip : tips) {
    const auto distance = [&](const cardiac::Tip& other) {
      return other.clockwise == tip.clockwise ? std::abs(other.x - tip.x) + std::abs(other.y - tip.y) : HUGE_VALF;
    };
    const auto nearest = std::ranges::min_element(previous_, {}, distance);
    if (nearest != previous_.end() && distance(*nearest) < reach) segments_.push_back({*nearest, tip, time});
  }
  while (!segments_.empty() && (segments_.size() > max_segments || segments_.front().time < time - lifetime))
    segments_.pop_front();
  previous_ = tips;
  time_ = time;
}

}  // namespace rotor::app::heart
