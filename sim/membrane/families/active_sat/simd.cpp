#include <bit>

#include "sim/membrane/families/active_sat/rules.hpp"
#include "sim/membrane/specific/cpu_cells.hpp"
// clang-format off
#include "support/simd_targets.hpp"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/membrane/families/active_sat/simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// clang-format on

// The rules of rules.hpp, for a vector of cells at a time.
HWY_BEFORE_NAMESPACE();
namespace rotor::membrane::active_lanes::HWY_NAMESPACE {
#include "sim/membrane/specific/lanes.inl"

using Rules = ActiveSatRules;
using Header = Rules::Header;

HWY_INLINE void resolve_variable(const Rules& rules, LaneCells cells, Mask live, Header& h, LaneTotals& totals) {
  const Word* const falsified = rules.tables + rules.falsified_table(h.resolved, h.charge == Rules::negative);
  for (int word = 0; word < rules.words; ++word) {
    if (falsified[word] == 0) continue;
    const Words held = cells.get(Rules::slots + word), lost = where(live, held & all(falsified[word]));
    totals.lost += hn::PopulationCount(lost);
    cells.set(Rules::slots + word, held ^ lost);
  }
  StepTotals one;
  Rules::finish_variable(h, one);
  totals.add_alike(one, count(live));
}

// Returns the new headers, and takes those that get stuck out of `applied`.
HWY_INLINE Words check_clause(const Rules& rules, LaneCells cells, Mask& applied, Header h, const Broadcast& broadcast,
                              LaneTotals& totals) {
  const Word begin = rules.tables[h.passed], end = rules.tables[h.passed + 1];
  Header flipped = h;
  Mask found = hn::FirstN(Tag(), 0);
  if (h.charge == Rules::negative) {
    if (broadcast.message == Rules::GiveR) found = cells.flip_first_slot(applied, Rules::slots, begin, end, false);
    flipped.charge = Rules::positive;
    flipped.passed = ++h.passed;
    totals.moved[Rules::Taken] += count(found);
    totals.objects += count(found);
  } else {
    applied = found = cells.flip_first_slot(applied, Rules::slots, begin, end, true);
    flipped.charge = Rules::negative;
    h.stuck = 1;
    totals.moved[Rules::SentR] += count(found);
    totals.objects -= count(found);
  }
  return hn::IfThenElse(found, all(bits_of(flipped)), all(bits_of(h)));
}

HWY_INLINE bool advance(const Rules& rules, LaneCells cells, const Broadcast& broadcast, LaneTotals& totals) {
  const Words headers = cells.get(0);
  const Mask live = is_zero(headers & all(bits_of(Header{.stuck = 1})));
  if (!any(live)) return true;
  Header h{};
  if (!cells.common_header(live, h) || h.passed == rules.clauses) return false;
  Mask applied = live;
  Words next;
  if (h.charge == Rules::neutral) {
    StepTotals one;
    if (!rules.wait(h, broadcast, one)) return true;
    totals.add_alike(one, count(live));
    next = all(bits_of(h));
  } else if (h.holds_d) {
    resolve_variable(rules, cells, live, h, totals);
    next = all(bits_of(h));
  } else {
    next = check_clause(rules, cells, applied, h, broadcast, totals);
  }
  cells.set(0, hn::IfThenElse(live, next, headers));
  totals.active += count(applied);
  return true;
}

StepTotals advance_cells(const Rules& rules, const Broadcast& broadcast, Cell cell, std::uint32_t end) {
  return advance_in_lanes<advance>(rules, broadcast, cell, end);
}

}  // namespace rotor::membrane::active_lanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rotor::membrane {
namespace active_lanes {
HWY_EXPORT(advance_cells);
auto best_advance() { return HWY_DYNAMIC_POINTER(advance_cells); }
}  // namespace active_lanes

StepTotals advance_with_simd(const ActiveSatRules& rules, const Broadcast& broadcast, Cell cell, std::uint32_t end) {
  return active_lanes::best_advance()(rules, broadcast, cell, end);
}

}  // namespace rotor::membrane
#endif
