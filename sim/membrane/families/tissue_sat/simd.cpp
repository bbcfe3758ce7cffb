#include <bit>

#include "sim/membrane/families/tissue_sat/rules.hpp"
#include "sim/membrane/specific/cpu_cells.hpp"
// clang-format off
#include "support/simd_targets.hpp"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/membrane/families/tissue_sat/simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// clang-format on

// The rules of rules.hpp, for a vector of cells at a time.
HWY_BEFORE_NAMESPACE();
namespace rotor::membrane::tissue_lanes::HWY_NAMESPACE {
#include "sim/membrane/specific/lanes.inl"

using Rules = TissueSatRules;
using Header = Rules::Header;

// Neighbours' assignments count up, so they differ in their lowest byte alone and need neighbouring entries of its
// table.
HWY_INLINE bool assignments_count_up(LaneCells cells) {
  const Word first = cells.first[Rules::values * cells.stride];
  return first % 256 + hn::Lanes(Tag()) <= 256 && !any(hn::Ne(cells.get(Rules::values), hn::Iota(Tag(), first)));
}

// Returns those of the cells that had no true literal left.
HWY_INLINE Mask mark_literal(const Rules& rules, LaneCells cells, Mask seeking, LaneTotals& totals) {
  const Word assignment = cells.first[Rules::values * cells.stride];
  Words cursors = cells.get(Rules::cursor);
  totals.objects -= count(seeking);
  auto word = static_cast<int>(hn::ReduceMin(Tag(), hn::IfThenElse(seeking, cursors, all(rules.words))));
  for (; word < rules.words && any(seeking); ++word) {
    Word shared = 0;
    for (int byte = 1; byte < 4; ++byte)
      shared |= rules.tables[rules.truth_table(word, byte) + (assignment >> 8 * byte & 255)];
    const Words truths = all(shared) | hn::LoadU(Tag(), rules.tables + rules.truth_table(word, 0) + (assignment & 255));
    const Words held = cells.get(Rules::literals + word), slot = where(seeking, lowest_bits(held & truths));
    cells.set(Rules::literals + word, held ^ slot);
    cells.set(rules.marks() + word, cells.get(rules.marks() + word) | slot);
    seeking = hn::And(seeking, is_zero(slot));
    cursors = hn::Max(cursors, where(seeking, all(word + 1)));
  }
  cells.set(Rules::cursor, cursors);
  totals.objects += count(seeking);
  return seeking;
}

HWY_INLINE bool advance(const Rules& rules, LaneCells cells, const Broadcast& broadcast, LaneTotals& totals) {
  const Word stuck = bits_of(Header{.stuck = 1}), all_marked = bits_of(Header{.all_marked = 1});
  const Words headers = cells.get(0), next_d = headers + all(bits_of(Header{.d = 1}));
  const Mask live = is_zero(headers & all(stuck));
  if (!any(live)) return true;
  Header h{};
  if (!cells.common_header(live, h, all_marked) || h.d >= rules.counted) return false;
  const Word d = h.d;
  Mask applied = live;
  Words next = next_d;
  if (d == 0) {
    StepTotals one;
    if (!rules.take_counters(h, broadcast, one)) return true;
    totals.add_alike(one, count(live));
    next = all(bits_of(h));
  } else if (d < rules.synchronised) {
    totals.objects += std::int64_t{rules.yielding(d)} * count(live);
  } else if (d >= rules.marked) {
    const Word clause = d - rules.marked;
    applied = cells.flip_first_slot(live, rules.marks(), rules.tables[clause], rules.tables[clause + 1], true);
    next = hn::IfThenElse(applied, next_d, headers | all(stuck));
    totals.objects -= count(applied);
    if (d + 1 == rules.counted && any(applied))
      totals.first = std::min<std::uint32_t>(totals.first, cells.index + hn::FindKnownFirstTrue(Tag(), applied));
  } else if (const Mask seeking = hn::And(live, is_zero(headers & all(all_marked))); any(seeking)) {
    if (!assignments_count_up(cells)) return false;
    next = next_d | where(mark_literal(rules, cells, seeking, totals), all(all_marked));
  }
  cells.set(0, hn::IfThenElse(live, next, headers));
  totals.active += count(applied);
  return true;
}

StepTotals advance_cells(const Rules& rules, const Broadcast& broadcast, Cell cell, std::uint32_t end) {
  return advance_in_lanes<advance>(rules, broadcast, cell, end);
}

}  // namespace rotor::membrane::tissue_lanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rotor::membrane {
namespace tissue_lanes {
HWY_EXPORT(advance_cells);
auto best_advance() { return HWY_DYNAMIC_POINTER(advance_cells); }
}  // namespace tissue_lanes

StepTotals advance_with_simd(const TissueSatRules& rules, const Broadcast& broadcast, Cell cell, std::uint32_t end) {
  return tissue_lanes::best_advance()(rules, broadcast, cell, end);
}

}  // namespace rotor::membrane
#endif
