#pragma once

namespace rotor::cardiac {

// The scheme with its constants multiplied out; cell_update.inl shows where each goes.
template <class Real>
struct Coefficients {
  Real alpha;
  Real offset_e, offset_1, minus_dt, best_growth;
  Real lag_e, lag_1, least_rate;
  Real goal_ee, goal_e;
};

}  // namespace rotor::cardiac
