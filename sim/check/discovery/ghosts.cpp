#include "sim/check/discovery/ghosts.hpp"

#include <algorithm>

namespace rotor::check {

GhostNeeds ghost_needs(const Version& version, const std::vector<const Role*>& stages,
                       const std::stop_token& stop) try {
  const auto any_stage = [&](auto test) { return std::ranges::any_of(stages, test, &Role::footprint); };
  if (any_stage([](const Footprint& each) { return each.hangs; })) return {Ghosts::inside};
  if (any_stage([](const Footprint& each) { return each[Quantity::e_prev].ghost_sides.any(); }))
    return {Ghosts::inside};

  const int n = probing_size(stages[0]->block);
  const cardiac::Scheme scheme = random_scheme(version, n, 1);
  const StepPlan plan = plan_step(version, stages[0]->block, n, scheme);
  Arrays stale = Arrays::random(n, plan.precision, 1), mirrored = stale.copy();
  const Arrays expected = serial_steps(stale, scheme, 1);
  mirrored.mirror_edges();
  Emulation emulation(version, stop);
  emulation.step(plan, stale);
  emulation.step(plan, mirrored);

  Sides read, mirrored_by_itself;
  for (int side = 0; side < 4; ++side) {
    int right = 0;
    for (int place = 2; place < n; ++place) {
      const Cell cell = along_side(side, place, 1, n);
      const double value = stale.at(Quantity::e_prev, cell);
      if (std::abs(value - mirrored.at(Quantity::e_prev, cell)) > 0) read[side] = true;
      right += std::abs(value - expected.at(Quantity::e_prev, cell)) <= version.tolerance() ? 1 : 0;
    }
    mirrored_by_itself[side] = !read[side] && 2 * right > n;
  }
  // One that mirrors three sides has forgotten the fourth.
  if (read.none() || mirrored_by_itself.any()) return {Ghosts::inside, read};
  return {any_stage([](const Footprint& each) { return each.mirrors_e; }) ? Ghosts::ahead : Ghosts::host,
          Sides().set()};
} catch (const std::runtime_error&) {
  return {Ghosts::inside};  // the trials will say what is wrong
}

}  // namespace rotor::check
