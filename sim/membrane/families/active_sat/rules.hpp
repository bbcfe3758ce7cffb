#pragma once

#include "sim/membrane/specific/cell.hpp"

namespace rotor::membrane {

// The rules of a membrane labelled 2 in sat_active.pli.
// Each literal of the formula has a slot of one bit, in order of clause, which holds its x and then its r. The
// subscripts that change in step with each other are the counters of the header.
struct ActiveSatRules {
  struct Header {
    Word charge : 2;
    Word holds_d : 1;   // d{resolved + 1}
    Word holds_c : 1;   // c{passed + 1}
    Word stuck : 1;     // no rule will apply again, so later steps need not read the slots
    Word resolved : 5;  // variables settled: x{j,i} has become x{j,i - resolved}
    Word age : 7;       // steps spent neutral, in each of which every r{j,k} moves on to k + 1
    Word passed : 15;   // clauses checked: r{j,2n} has become r{j - passed,2n}
  };
  enum Message { GiveD = 1, GiveE, GiveR };
  enum Channel { Taken, SentD, SentR, SentC };
  static constexpr Word neutral = 0, positive = 1, negative = 2;
  static constexpr int slots = 1;  // the first plane of them

  Word variables = 0;
  Word clauses = 0;
  int words = 0;
  // The first slot of each clause, and the end; then, for each variable and charge, the slots that it makes false.
  const Word* tables = nullptr;

  ROTOR_HOST_DEVICE int planes() const { return slots + words; }
  ROTOR_HOST_DEVICE Word falsified_table(Word variable, bool is_false) const {
    return clauses + 1 + (2 * variable + is_false) * words;
  }

  template <class AnyCell>
  ROTOR_HOST_DEVICE bool advance(AnyCell cell, const Broadcast& broadcast, StepTotals& totals) const {
    auto h = cell.template header<Header>();
    if (h.stuck) return false;
    bool applied = true;
    if (h.charge == neutral) {
      applied = wait(h, broadcast, totals);
    } else if (h.holds_d) {
      resolve_variable(cell, h, totals);
    } else {
      applied = check_clause(cell, h, broadcast, totals);
    }
    cell.set_header(h);
    return applied;
  }

  ROTOR_HOST_DEVICE void divide(Cell first, Cell sibling) const {
    auto h = first.header<Header>();
    h.charge = positive;
    first.set_header(h);
    h.charge = negative;
    sibling.set_header(h);
  }

  ROTOR_HOST_DEVICE Charge charge(CellView cell) const { return static_cast<Charge>(cell.header<Header>().charge); }
  ROTOR_HOST_DEVICE Word objects(CellView cell) const {
    const auto h = cell.header<Header>();
    return h.holds_d + h.holds_c + cell.count_bits_in(slots, words);
  }
  ROTOR_HOST_DEVICE Word mark(CellView cell) const {
    const auto h = cell.header<Header>();
    return h.holds_c ? Word{h.passed} : none;
  }

  // These two change the header alone.
  ROTOR_HOST_DEVICE static void finish_variable(Header& h, StepTotals& totals) {
    ++h.resolved;
    h.holds_d = 0;
    h.charge = neutral;
    ++totals.moved[SentD];
    --totals.objects;
  }

  ROTOR_HOST_DEVICE bool wait(Header& h, const Broadcast& broadcast, StepTotals& totals) const {
    const bool ages = Word{h.age} < 4 * variables - 2;
    h.age += ages;
    if (broadcast.message == GiveD) {
      h.holds_d = 1;
    } else if (broadcast.message == GiveE) {
      h.holds_c = 1;
      h.charge = positive;
    } else {
      return ages;
    }
    ++totals.moved[Taken];
    ++totals.objects;
    return true;
  }

 private:
  template <class AnyCell>
  ROTOR_HOST_DEVICE void resolve_variable(AnyCell cell, Header& h, StepTotals& totals) const {
    const Word* falsified = tables + falsified_table(h.resolved, h.charge == negative);
    for (int word = 0; word < words; ++word) {
      if (falsified[word] == 0) continue;
      const Word held = cell.get(slots + word);
      totals.objects -= count_bits(held & falsified[word]);
      cell.set(slots + word, held & ~falsified[word]);
    }
    finish_variable(h, totals);
  }

  template <class AnyCell>
  ROTOR_HOST_DEVICE bool check_clause(AnyCell cell, Header& h, const Broadcast& broadcast, StepTotals& totals) const {
    if (h.charge == negative) {
      if (broadcast.message == GiveR && cell.flip_first_slot(slots, tables[h.passed], tables[h.passed + 1], false)) {
        h.charge = positive;
        ++totals.moved[Taken];
        ++totals.objects;
      }
      ++h.passed;
      return true;
    }
    if (h.passed == clauses) {
      h.holds_c = 0;
      h.stuck = 1;
      ++totals.moved[SentC];
    } else if (cell.flip_first_slot(slots, tables[h.passed], tables[h.passed + 1], true)) {
      h.charge = negative;
      ++totals.moved[SentR];
    } else {
      h.stuck = 1;
      return false;
    }
    --totals.objects;
    return true;
  }
};

StepTotals advance_with_simd(const ActiveSatRules& rules, const Broadcast& broadcast, Cell cell, std::uint32_t end);

}  // namespace rotor::membrane
