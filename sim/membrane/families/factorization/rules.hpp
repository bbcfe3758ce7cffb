#pragma once

#include "sim/membrane/specific/cell.hpp"

namespace rotor::membrane {

// The rules of a membrane labelled 2 in factorization.pli.
// A plane holds the slots of one letter, a bit for each subscript, so one instruction applies a whole row of rules.
// All the countdowns, and the second subscript of Z, follow from the header's clock.
struct FactorizationRules {
  struct Header {
    Word clock : 8;
    Word bad : 8;
    Word k : 6;
    Word holds_k : 1;
    Word holds_f : 1;
    Word holds_z : 1;
    Word holds_y : 1;
    Word unused : 6;
  };
  enum Channel { SentZero, SentOne };
  // Bit v's slot holds g, then Z or O (in Erasing), then D (in Digits); Values says which. Objects s and w may have
  // several copies, so their counts are binary numbers with one plane for each digit.
  static constexpr int s_digits = 2, w_digits = 4;
  enum Plane { Values = 1, Erasing, Digits, U, C, M, E, N, S, W = S + s_digits, Rows = W + w_digits };
  enum Letter { P, Q, A, B, Letters };

  int length = 0, x_bits = 0, bits = 0;                  // L, h, B
  int multiply = 0, compare = 0, erase = 0, output = 0;  // T1, T2, T3, T4
  const Word* tables = nullptr;                          // none needed

  // The slots of p, q, a or b with first subscript i.
  ROTOR_HOST_DEVICE int row(Letter letter, int i) const { return Rows + letter * x_bits + i; }
  ROTOR_HOST_DEVICE int planes() const { return row(Letters, 0); }

  template <class AnyCell>
  ROTOR_HOST_DEVICE bool advance(AnyCell cell, const Broadcast& /*broadcast*/, StepTotals& totals) const {
    auto h = cell.template header<Header>();
    const int t = h.clock;
    // The last m counts down longest.
    bool applied = t < output + bits - 1;
    if (t < multiply) {
      erase_products(cell, t, totals);
    } else if (t < compare) {
      multiply_and_order(cell, t, totals);
    } else if (t < compare + 2) {
      cancel(cell, h, t == compare + 1, totals);
    } else if (t < erase) {
      totals.objects -= h.bad / 2;
      h.bad -= h.bad / 2;
    } else if (t < output) {
      delete_digit(cell, h, totals);
    } else if (t < output + bits) {
      applied |= send_digit(cell, t - output, totals);
    }
    h.clock += applied;
    cell.set_header(h);
    return applied;
  }

  ROTOR_HOST_DEVICE void divide(Cell first, Cell sibling) const {
    const Word bit = Word{1} << (first.header<Header>().clock - 1);
    first.set(Erasing, first.get(Erasing) | bit);
    sibling.set(Erasing, first.get(Erasing));
    sibling.set(Values, first.get(Values) | bit);
  }

  ROTOR_HOST_DEVICE Charge charge(CellView /*cell*/) const { return Charge::Neutral; }
  ROTOR_HOST_DEVICE Word objects(CellView cell) const {
    const auto h = cell.header<Header>();
    const int waiting = h.clock < bits ? bits - h.clock : 0;
    int objects = waiting + h.bad + h.holds_k + h.holds_f + h.holds_z + h.holds_y;
    objects += cell.count_bits_in(Erasing, S - Erasing) + cell.count_bits_in(Rows, planes() - Rows);
    for (int digit = 0; digit < s_digits; ++digit) objects += count_bits(cell.get(S + digit)) << digit;
    for (int digit = 0; digit < w_digits; ++digit) objects += count_bits(cell.get(W + digit)) << digit;
    return objects;
  }
  ROTOR_HOST_DEVICE Word mark(CellView cell) const {
    const auto h = cell.header<Header>();
    return h.bad > 0 || h.holds_k ? 0 : none;
  }

 private:
  // The counts of one letter for every subscript at once.
  template <int Size>
  struct Counts {
    Word digits[Size] = {};

    template <class AnyCell>
    ROTOR_HOST_DEVICE Counts(AnyCell cell, int plane) {
      for (int d = 0; d < Size; ++d) digits[d] = cell.get(plane + d);
    }
    template <class AnyCell>
    ROTOR_HOST_DEVICE void store(AnyCell cell, int plane) const {
      for (int d = 0; d < Size; ++d) cell.set(plane + d, digits[d]);
    }

    ROTOR_HOST_DEVICE void add(Word ones) {
      for (Word& digit : digits) {
        digit ^= ones;
        ones &= ~digit;
      }
    }

    // Two copies of each subscript become one of the next. Returns how many pairs there were.
    ROTOR_HOST_DEVICE int merge_pairs() {
      const Word odd = digits[0];
      int pairs = 0;
      for (int d = 1; d < Size; ++d) {
        pairs += count_bits(digits[d]) << (d - 1);
        digits[d - 1] = digits[d] << 1;
      }
      digits[Size - 1] = 0;
      add(odd);
      return pairs;
    }
  };

  // Empties these slots, and returns those that were full.
  template <class AnyCell>
  ROTOR_HOST_DEVICE static Word take(AnyCell cell, int plane, Word slots) {
    const Word held = cell.get(plane);
    cell.set(plane, held & ~slots);
    return held & slots;
  }

  template <class AnyCell>
  ROTOR_HOST_DEVICE void erase_products(AnyCell cell, int t, StepTotals& totals) const {
    const Word erasing = cell.get(Erasing);
    if (erasing == 0) return;
    const Word ones = erasing & cell.get(Values), zeros = erasing ^ ones;
    Word done = ones, used_u = ones & low_bits(x_bits);
    for (Word left = zeros; left != 0; left &= left - 1) {
      const Word bit = lowest_bit(left);
      const int v = count_bits(bit - 1), k = t - v - 1;
      if (v < x_bits) {
        totals.objects -= count_bits(take(cell, row(P, v), Word{1} << k));
        if (k == length - 2) done |= bit;
      } else if (k < x_bits) {
        totals.objects -= count_bits(take(cell, row(Q, k), bit >> x_bits));
      } else {
        done |= bit;
        used_u |= bit;
      }
    }
    if (done == 0) return;
    totals.objects -= count_bits(take(cell, U, used_u));
    cell.set(Erasing, erasing ^ done);
    cell.set(Digits, cell.get(Digits) | done);
  }

  // Takes the objects that stand at the same subscript in both planes, and returns those subscripts.
  template <class AnyCell>
  ROTOR_HOST_DEVICE static Word pair_up(AnyCell cell, int plane, int other_plane, StepTotals& totals) {
    const Word pairs = take(cell, plane, cell.get(other_plane));
    take(cell, other_plane, pairs);
    totals.objects -= count_bits(pairs);
    return pairs;
  }

  template <class AnyCell>
  ROTOR_HOST_DEVICE void multiply_and_order(AnyCell cell, int t, StepTotals& totals) const {
    Counts<s_digits> s(cell, S);
    Counts<w_digits> w(cell, W);
    const int merged = s.merge_pairs() + w.merge_pairs();
    totals.objects -= merged;
    if (t == multiply) {
      for (int i = 0; i < x_bits; ++i) cell.set(row(B, i), pair_up(cell, row(A, i), row(P, i), totals));
      const Word made = pair_up(cell, C, U, totals);
      s.add(made & low_bits(x_bits));
      s.add(made >> x_bits);
    } else if (t == multiply + 1) {
      for (int i = 0; i < x_bits; ++i) w.add(pair_up(cell, row(B, i), row(Q, i), totals) << i);
    } else if (merged == 0) {
      return;
    }
    s.store(cell, S);
    w.store(cell, W);
  }

  // By now no s or w has a second copy.
  template <class AnyCell>
  ROTOR_HOST_DEVICE void cancel(AnyCell cell, Header& h, bool leftovers, StepTotals& totals) const {
    if (!leftovers) {
      const int cancelled = count_bits(pair_up(cell, N, W, totals));
      const int ordered = count_bits(take(cell, S, Word{1} << (length - 1)));
      h.holds_f -= ordered;
      totals.objects -= cancelled + 2 * ordered;
      return;
    }
    const int missing = count_bits(pair_up(cell, E, N, totals));
    h.bad = missing + count_bits(pair_up(cell, E, W, totals)) + h.holds_f;
    totals.objects -= h.holds_f;
    h.holds_z -= h.holds_f;
    h.holds_f = 0;
  }

  template <class AnyCell>
  ROTOR_HOST_DEVICE void delete_digit(AnyCell cell, Header& h, StepTotals& totals) const {
    if (h.holds_y && h.bad > 0) {
      --h.bad;
      h.holds_y = 0;
      h.holds_k = 1;
      --totals.objects;
    } else if (h.holds_k && take(cell, Digits, Word{1} << h.k) != 0) {
      ++h.k;
      --totals.objects;
    }
  }

  template <class AnyCell>
  ROTOR_HOST_DEVICE bool send_digit(AnyCell cell, int v, StepTotals& totals) const {
    const Word bit = Word{1} << v;
    if ((cell.get(Digits) & bit) == 0) return false;
    take(cell, Digits, bit);
    take(cell, M, bit);
    const bool one = (cell.get(Values) & bit) != 0;
    totals.moved[SentZero] += !one;
    totals.moved[SentOne] += one;
    totals.objects -= 2;
    return true;
  }
};

StepTotals advance_with_simd(const FactorizationRules& rules, const Broadcast& broadcast, Cell cell, std::uint32_t end);

}  // namespace rotor::membrane
