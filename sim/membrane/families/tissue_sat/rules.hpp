#pragma once

#include "sim/membrane/specific/cell.hpp"

namespace rotor::membrane {

// The rules of a cell labelled 2 in sat_tissue.pli.
// Each variable has a slot that holds its a, then T or F; each literal, in order of clause, has one that holds its s
// and then its r. The counter d also gives b, the second subscript of T and F, and how many t and f have been made.
struct TissueSatRules {
  struct Header {
    Word d : 20;  // 0 until the counters arrive in exchange for f and g
    Word divided : 5;
    Word all_marked : 1;  // no true literal is left, so later steps need not read the slots
    Word stuck : 1;       // nor will d move again
    Word gave_d : 1;      // in exchange for yes and f
    Word holds_yes : 1;
    Word unused : 3;
  };
  enum Message { GiveCounters = 1, GiveYes };
  enum Channel { Taken, SentYes };
  // Planes: bit i - 1 of `values` is set for F{i}; `cursor` is the first word of literals that may hold a true one.
  static constexpr int values = 1, cursor = 2, literals = 3;

  Word variables = 0;
  Word clauses = 0;
  Word synchronised = 0, marked = 0, counted = 0;  // S, K, D
  int words = 0;
  // The first slot of each clause, and the end; then, for each word of slots, each byte of `values` and each value of
  // that byte, the literals that it makes true.
  const Word* tables = nullptr;

  ROTOR_HOST_DEVICE int marks() const { return literals + words; }
  ROTOR_HOST_DEVICE int planes() const { return marks() + words; }
  ROTOR_HOST_DEVICE Word truth_table(int word, int byte) const { return clauses + 1 + (4 * word + byte) * 256; }

  // Copies of t{i} or f{i} made by the time of this d, for i from 1; -1 until c has released the variable.
  ROTOR_HOST_DEVICE int copies_made(Word d, Word variable) const {
    const int made = static_cast<int>(d - variables - 1 - variable);
    return made < 0 ? -1 : made < static_cast<int>(clauses) ? made : static_cast<int>(clauses);
  }

  template <class AnyCell>
  ROTOR_HOST_DEVICE bool advance(AnyCell cell, const Broadcast& broadcast, StepTotals& totals) const {
    auto h = cell.template header<Header>();
    if (h.stuck) return false;
    const Word d = h.d;
    bool applied = true;
    if (d == 0) {
      applied = take_counters(h, broadcast, totals);
    } else if (d < marked) {
      if (d < synchronised) {
        totals.objects += yielding(d);
      } else if (!h.all_marked) {
        h.all_marked = !mark_literal(cell, totals);
      }
      ++h.d;
    } else if (d < counted) {
      applied = pass_clause(cell, h, totals);
    } else {
      applied = answer(cell.index, h, broadcast, totals);
    }
    cell.set_header(h);
    return applied;
  }

  ROTOR_HOST_DEVICE void divide(Cell first, Cell sibling) const {
    auto h = first.header<Header>();
    sibling.set(values, first.get(values) | Word{1} << h.divided);
    ++h.divided;
    first.set_header(h);
    sibling.set_header(h);
  }

  ROTOR_HOST_DEVICE Charge charge(CellView /*cell*/) const { return Charge::Neutral; }
  ROTOR_HOST_DEVICE Word objects(CellView cell) const {
    const auto h = cell.header<Header>();
    const int unmarked = cell.count_bits_in(literals, words);
    int objects = static_cast<int>(variables) + unmarked + cell.count_bits_in(marks(), words);
    if (h.d == 0) return objects + 2;
    for (Word i = 1; i <= variables; ++i) objects += copies_made(h.d, i) > 0 ? copies_made(h.d, i) : 0;
    const Word spent_on_marks = tables[clauses] - unmarked;
    return objects - spent_on_marks + 3 + h.holds_yes;
  }
  ROTOR_HOST_DEVICE Word mark(CellView cell) const {
    const Word d = cell.header<Header>().d;
    return d >= marked ? d - marked : none;
  }

  ROTOR_HOST_DEVICE bool take_counters(Header& h, const Broadcast& broadcast, StepTotals& totals) const {
    if (broadcast.message != GiveCounters) return false;
    h.d = variables + 1;
    ++totals.moved[Taken];
    ++totals.objects;
    return true;
  }

  // The variables that have been released and have not yet made their m copies.
  ROTOR_HOST_DEVICE int yielding(Word d) const {
    const Word elapsed = d - variables - 1;
    const Word released = elapsed < variables ? elapsed : variables,
               finished = elapsed > clauses ? elapsed - clauses : 0;
    return static_cast<int>(released - finished);
  }

 private:
  template <class AnyCell>
  ROTOR_HOST_DEVICE bool mark_literal(AnyCell cell, StepTotals& totals) const {
    const Word assignment = cell.get(values);
    for (int word = static_cast<int>(cell.get(cursor)); word < words; cell.set(cursor, ++word)) {
      Word truths = 0;
      for (int byte = 0; byte < 4; ++byte) truths |= tables[truth_table(word, byte) + (assignment >> 8 * byte & 255)];
      const Word held = cell.get(literals + word), slot = lowest_bit(held & truths);
      if (slot == 0) continue;
      cell.set(literals + word, held ^ slot);
      cell.set(marks() + word, cell.get(marks() + word) | slot);
      --totals.objects;
      return true;
    }
    return false;
  }

  template <class AnyCell>
  ROTOR_HOST_DEVICE bool pass_clause(AnyCell cell, Header& h, StepTotals& totals) const {
    const Word clause = h.d - marked;
    h.stuck = !cell.flip_first_slot(marks(), tables[clause], tables[clause + 1], true);
    if (h.stuck) return false;
    ++h.d;
    --totals.objects;
    if (h.d == counted && cell.index < totals.first) totals.first = cell.index;
    return true;
  }

  ROTOR_HOST_DEVICE bool answer(std::uint32_t index, Header& h, const Broadcast& broadcast, StepTotals& totals) const {
    if (h.holds_yes) {
      h.holds_yes = 0;
      ++totals.moved[SentYes];
      --totals.objects;
      return true;
    }
    if (broadcast.message != GiveYes || broadcast.chosen != index) return false;
    h.gave_d = h.holds_yes = 1;
    ++totals.moved[Taken];
    ++totals.objects;
    return true;
  }
};

StepTotals advance_with_simd(const TissueSatRules& rules, const Broadcast& broadcast, Cell cell, std::uint32_t end);

}  // namespace rotor::membrane
