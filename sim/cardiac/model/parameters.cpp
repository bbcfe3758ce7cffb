#include "sim/cardiac/model/parameters.hpp"

#include <algorithm>

namespace rotor::cardiac {
namespace {

double safe_time_step(const Parameters& p, double dx) {
  const double highest_r = std::max(p.highest_r(), highest_start_r);
  const double for_e = (dx * dx) / (p.d * 4 + (dx * dx) * (highest_r + p.kk));
  const double for_r = 1 / (p.epsilon + (p.m1 / p.m2) * highest_r);
  return 0.95 * std::min(for_e, for_r);
}

}  // namespace

Scheme::Scheme(const Parameters& model, double dx, double longest_dt)
    : parameters(model), dt(std::min(safe_time_step(model, dx), longest_dt)), alpha(model.d * dt / (dx * dx)) {}

}  // namespace rotor::cardiac
