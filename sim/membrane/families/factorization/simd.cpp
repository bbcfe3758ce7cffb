#include <bit>

#include "sim/membrane/families/factorization/rules.hpp"
#include "sim/membrane/specific/cpu_cells.hpp"
// clang-format off
#include "support/simd_targets.hpp"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/membrane/families/factorization/simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// clang-format on

// The rules of rules.hpp, for a vector of cells at a time.
HWY_BEFORE_NAMESPACE();
namespace rotor::membrane::factor_lanes::HWY_NAMESPACE {
#include "sim/membrane/specific/lanes.inl"

using Rules = FactorizationRules;
using Header = Rules::Header;

// Empties these slots, and returns those that were full.
HWY_INLINE Words take(LaneCells cells, int plane, Words slots) {
  const Words held = cells.get(plane);
  cells.set(plane, hn::AndNot(slots, held));
  return held & slots;
}

HWY_INLINE Words pair_up(LaneCells cells, int plane, int other_plane, LaneTotals& totals) {
  const Words pairs = take(cells, plane, cells.get(other_plane));
  take(cells, other_plane, pairs);
  totals.lost += hn::PopulationCount(pairs);
  return pairs;
}

// Of at most one slot in each cell.
HWY_INLINE void erase(LaneCells cells, int plane, Words slot, LaneTotals& totals) {
  totals.objects -= count(is_set(take(cells, plane, slot)));
}

HWY_INLINE void erase_products(const Rules& rules, LaneCells cells, int t, LaneTotals& totals) {
  const Words erasing = cells.get(Rules::Erasing), ones = erasing & cells.get(Rules::Values), zeros = erasing ^ ones;
  if (!any(is_set(erasing))) return;
  Words done = ones, used_u = ones & all(low_bits(rules.x_bits));
  for (int v = std::max(t - 1 - std::max(rules.length, rules.x_bits), 0); v < std::min(t, rules.bits); ++v) {
    const Word bit = Word{1} << v;
    const Words zero = zeros & all(bit);
    const int k = t - v - 1;
    if (!any(is_set(zero))) continue;
    if (v < rules.x_bits) {
      erase(cells, rules.row(Rules::P, v), where(is_set(zero), all(Word{1} << k)), totals);
      if (k == rules.length - 2) done |= zero;
    } else if (k < rules.x_bits) {
      erase(cells, rules.row(Rules::Q, k), hn::ShiftRightSame(zero, rules.x_bits), totals);
    } else {
      done |= zero;
      used_u |= zero;
    }
  }
  if (!any(is_set(done))) return;
  totals.lost += hn::PopulationCount(take(cells, Rules::U, used_u));
  cells.set(Rules::Erasing, erasing ^ done);
  cells.set(Rules::Digits, cells.get(Rules::Digits) | done);
}

// To the counts whose binary digits are these planes.
HWY_INLINE void add_ones(LaneCells cells, int plane, int digits, Words ones) {
  for (int digit = 0; digit < digits; ++digit) {
    const Words sum = cells.get(plane + digit) ^ ones;
    cells.set(plane + digit, sum);
    ones = hn::AndNot(sum, ones);
  }
}

HWY_INLINE void merge_pairs(LaneCells cells, int plane, int digits, LaneTotals& totals) {
  Words pairs = all(0);
  for (int digit = 1; digit < digits; ++digit) pairs |= cells.get(plane + digit);
  if (!any(is_set(pairs))) return;
  const Words odd = cells.get(plane);
  for (int digit = 1; digit < digits; ++digit) {
    const Words doubles = cells.get(plane + digit);
    totals.lost += hn::ShiftLeftSame(hn::PopulationCount(doubles), digit - 1);
    cells.set(plane + digit - 1, hn::ShiftLeft<1>(doubles));
  }
  cells.set(plane + digits - 1, all(0));
  add_ones(cells, plane, digits, odd);
}

HWY_INLINE void multiply_and_order(const Rules& rules, LaneCells cells, int t, LaneTotals& totals) {
  merge_pairs(cells, Rules::S, Rules::s_digits, totals);
  merge_pairs(cells, Rules::W, Rules::w_digits, totals);
  if (t == rules.multiply) {
    for (int i = 0; i < rules.x_bits; ++i)
      cells.set(rules.row(Rules::B, i), pair_up(cells, rules.row(Rules::A, i), rules.row(Rules::P, i), totals));
    const Words made = pair_up(cells, Rules::C, Rules::U, totals);
    add_ones(cells, Rules::S, Rules::s_digits, made & all(low_bits(rules.x_bits)));
    add_ones(cells, Rules::S, Rules::s_digits, hn::ShiftRightSame(made, rules.x_bits));
  } else if (t == rules.multiply + 1) {
    for (int i = 0; i < rules.x_bits; ++i) {
      const Words products = pair_up(cells, rules.row(Rules::B, i), rules.row(Rules::Q, i), totals);
      add_ones(cells, Rules::W, Rules::w_digits, hn::ShiftLeftSame(products, i));
    }
  }
}

// A counter of the headers, given by its bits.
HWY_INLINE Words field(Words headers, Header bits) {
  return hn::ShiftRightSame(headers & all(bits_of(bits)), std::countr_zero(bits_of(bits)));
}

// These return the new headers.
HWY_INLINE Words cancel(const Rules& rules, LaneCells cells, Words headers, bool leftovers, LaneTotals& totals) {
  const Word f = bits_of(Header{.holds_f = 1}), z = bits_of(Header{.holds_z = 1});
  if (!leftovers) {
    totals.lost += hn::PopulationCount(pair_up(cells, Rules::N, Rules::W, totals));
    const Mask ordered = is_set(take(cells, Rules::S, all(Word{1} << (rules.length - 1))));
    totals.objects -= std::int64_t{2} * count(ordered);
    return headers ^ where(ordered, all(f));
  }
  const Mask holds_f = is_set(headers & all(f));
  const Words missing = hn::PopulationCount(pair_up(cells, Rules::E, Rules::N, totals));
  const Words bad = missing + hn::PopulationCount(pair_up(cells, Rules::E, Rules::W, totals)) + where(holds_f, all(1));
  totals.objects -= count(holds_f);
  return (headers ^ where(holds_f, all(f | z))) + bad * all(bits_of(Header{.bad = 1}));
}

HWY_INLINE Words delete_digit(LaneCells cells, Words headers, LaneTotals& totals) {
  const Word y = bits_of(Header{.holds_y = 1}), k = bits_of(Header{.holds_k = 1});
  const Mask starts = hn::And(is_set(headers & all(y)), is_set(field(headers, {.bad = 255})));
  const Mask goes_on = hn::AndNot(starts, is_set(headers & all(k)));
  const Mask deleted = is_set(take(cells, Rules::Digits, where(goes_on, all(1) << field(headers, {.k = 31}))));
  totals.objects -= count(starts) + count(deleted);
  return headers + where(starts, all(k - y - bits_of(Header{.bad = 1}))) + where(deleted, all(bits_of(Header{.k = 1})));
}

HWY_INLINE void send_digit(LaneCells cells, int v, LaneTotals& totals) {
  const Words bit = cells.get(Rules::Digits) & all(Word{1} << v);
  if (!any(is_set(bit))) return;
  take(cells, Rules::Digits, bit);
  take(cells, Rules::M, bit);
  const Word sent = count(is_set(bit)), ones = count(is_set(cells.get(Rules::Values) & bit));
  totals.moved[Rules::SentZero] += sent - ones;
  totals.moved[Rules::SentOne] += ones;
  totals.objects -= std::int64_t{2} * sent;
}

HWY_INLINE bool advance(const Rules& rules, LaneCells cells, const Broadcast& /*broadcast*/, LaneTotals& totals) {
  const Mask every = hn::FirstN(Tag(), hn::Lanes(Tag()));
  Header common{};
  if (!cells.common_header(every, common, ~bits_of(Header{.clock = 255}))) return false;
  // In the last step, only some cells' clocks move.
  if (common.clock >= rules.output + rules.bits - 1) return false;
  const int t = common.clock;
  Words headers = cells.get(0);
  if (t < rules.multiply) {
    erase_products(rules, cells, t, totals);
  } else if (t < rules.compare) {
    multiply_and_order(rules, cells, t, totals);
  } else if (t < rules.compare + 2) {
    headers = cancel(rules, cells, headers, t == rules.compare + 1, totals);
  } else if (t < rules.erase) {
    const Words pairs = hn::ShiftRight<1>(field(headers, {.bad = 255}));
    totals.lost += pairs;
    headers -= pairs * all(bits_of(Header{.bad = 1}));
  } else if (t < rules.output) {
    headers = delete_digit(cells, headers, totals);
  } else {
    send_digit(cells, t - rules.output, totals);
  }
  cells.set(0, headers + all(bits_of(Header{.clock = 1})));
  totals.active += count(every);
  return true;
}

StepTotals advance_cells(const Rules& rules, const Broadcast& broadcast, Cell cell, std::uint32_t end) {
  return advance_in_lanes<advance>(rules, broadcast, cell, end);
}

}  // namespace rotor::membrane::factor_lanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rotor::membrane {
namespace factor_lanes {
HWY_EXPORT(advance_cells);
auto best_advance() { return HWY_DYNAMIC_POINTER(advance_cells); }
}  // namespace factor_lanes

StepTotals advance_with_simd(const FactorizationRules& rules, const Broadcast& broadcast, Cell cell,
                             std::uint32_t end) {
  return factor_lanes::best_advance()(rules, broadcast, cell, end);
}

}  // namespace rotor::membrane
#endif
