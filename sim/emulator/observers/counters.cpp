#include "sim/emulator/observers/counters.hpp"

#include "sim/emulator/observers/access_cost.hpp"

namespace rotor::emulator {

void Counter::instruction(const WarpEvent& event) {
  const Access* const access = event.access;
  // An instruction that reaches into several spaces counts with its first lane.
  if (access == nullptr || has_lane(access->lanes, std::countr_zero(event.lanes.active))) ++counts_.instructions;
  if (access == nullptr) return;

  const bool loads = access->kind == Access::Kind::load;
  if (access->kind == Access::Kind::atomic) {
    ++counts_.atomic_requests;
  } else if (access->space == Space::global) {
    GlobalCounts& global = loads ? counts_.global_loads : counts_.global_stores;
    global.values += std::popcount(access->lanes);
    global.requests += 1;
    global.sectors += count_sectors(*access);
  } else if (access->space == Space::shared) {
    SharedCounts& shared = loads ? counts_.shared_loads : counts_.shared_stores;
    const SharedCost cost = shared_cost(*access);
    shared.values += std::popcount(access->lanes);
    shared.requests += 1;
    shared.wavefronts += cost.wavefronts;
    shared.bank_conflicts += cost.bank_conflicts;
  }
}

}  // namespace rotor::emulator
