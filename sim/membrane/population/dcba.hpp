#pragma once

#include "sim/membrane/limits.hpp"
#include "sim/membrane/population/binomial.hpp"
#include "sim/membrane/population/system.hpp"

// One run of DCBA, the Direct distribution based on Consistent Blocks Algorithm of Martínez-del-Amor et al. (2012), for
// the CPU and the GPU alike.
namespace rotor::membrane::population {

// A System's arrays, in host or device memory.
struct Tables {
  std::uint32_t slot_count, region_count, block_count;
  const Charge* charges;
  const Count* counts;
  const std::uint32_t* first_block;
  const Block* blocks;
  const Reactant* reactants;
  const Rule* rules;
  const Product* products;

  // The memory of one run.
  ROTOR_HOST_DEVICE std::size_t words() const {
    return std::size_t{2} * slot_count + std::size_t{2} * region_count + std::size_t{3} * block_count;
  }
};

// What a run keeps besides its counts and charges.
struct RunState {
  SplitMix random;
  std::int64_t steps = 0;
  std::int64_t conflict_step = 0;  // the first in which active blocks asked for different charges
  std::uint32_t conflict_region = none;
  bool halted = false;
  bool overflowed = false;
};

// An array of one run. The same entry of `Lanes` runs lies side by side, so that a warp reads it in one go.
template <int Lanes>
struct Interleaved {
  std::uint64_t* first;
  ROTOR_HOST_DEVICE std::uint64_t& operator[](std::size_t index) const { return first[index * Lanes]; }
  ROTOR_HOST_DEVICE Interleaved after(std::size_t count) const { return {first + count * Lanes}; }
};

template <int Lanes>
class Dcba {
 public:
  ROTOR_HOST_DEVICE Dcba(const Tables& tables, Interleaved<Lanes> memory, RunState& state)
      : tables_(tables),
        state_(state),
        counts_(memory),
        demands_(counts_.after(tables.slot_count)),
        charges_(demands_.after(tables.slot_count)),
        wanted_(charges_.after(tables.region_count)),
        selected_(wanted_.after(tables.region_count)),
        applications_(selected_.after(tables.block_count)),
        shares_(applications_.after(tables.block_count)) {}

  ROTOR_HOST_DEVICE void start() {
    for (std::uint32_t slot = 0; slot < tables_.slot_count; ++slot) counts_[slot] = tables_.counts[slot];
    for (std::uint32_t region = 0; region < tables_.region_count; ++region)
      charges_[region] = static_cast<std::uint64_t>(tables_.charges[region]);
  }

  ROTOR_HOST_DEVICE Count count(std::uint32_t slot) const { return counts_[slot]; }

  // Sets `halted` in place of taking a step if no block is applicable.
  ROTOR_HOST_DEVICE void step(int rounds) {
    std::uint32_t selected = filter();
    state_.halted = selected == 0;
    if (state_.halted) return;
    ++state_.steps;
    selected = keep_consistent(selected);
    std::uint32_t active = selected;
    for (int round = 0; round < rounds && active > 0; ++round) active = distribute(active);
    make_maximal(active);
    for (std::uint32_t i = 0; i < selected; ++i) execute(block(i), applications_[i]);
  }

  // Lists the applicable blocks, notes the charges that they ask for, and returns how many there are.
  ROTOR_HOST_DEVICE std::uint32_t filter() {
    for (std::uint32_t region = 0; region < tables_.region_count; ++region) wanted_[region] = 0;
    std::uint32_t found = 0;
    for (std::uint32_t slot = 0; slot < tables_.slot_count; ++slot) {
      if (counts_[slot] == 0) continue;
      for (std::uint32_t id = tables_.first_block[slot]; id < tables_.first_block[slot + 1]; ++id) {
        const Block& candidate = tables_.blocks[id];
        if (charges_[candidate.region] != static_cast<std::uint64_t>(candidate.charge) || !fits(candidate)) continue;
        wanted_[candidate.region] |= bit_of(candidate.new_charge);
        selected_[found] = id;
        applications_[found++] = 0;
      }
    }
    return found;
  }

 private:
  using Wide = unsigned __int128;

  ROTOR_HOST_DEVICE static std::uint64_t bit_of(Charge charge) { return std::uint64_t{1} << static_cast<int>(charge); }
  ROTOR_HOST_DEVICE static Count divided(Count count, Count copies) { return copies == 1 ? count : count / copies; }
  ROTOR_HOST_DEVICE const Block& block(std::uint32_t index) const { return tables_.blocks[selected_[index]]; }

  template <class Visit>
  ROTOR_HOST_DEVICE void for_reactants(const Block& of, Visit visit) const {
    for (std::uint32_t i = of.first_reactant, end = of.end_reactant; i < end; ++i) visit(tables_.reactants[i]);
  }

  ROTOR_HOST_DEVICE bool fits(const Block& candidate) const {
    bool enough = true;
    for_reactants(candidate, [&](const Reactant& needed) { enough &= counts_[needed.slot] >= needed.copies; });
    return enough;
  }

  ROTOR_HOST_DEVICE void apply(std::uint32_t index, Count times) {
    for_reactants(block(index), [&](const Reactant& needed) { counts_[needed.slot] -= times * needed.copies; });
    applications_[index] += times;
  }

  ROTOR_HOST_DEVICE void swap_entries(std::uint32_t a, std::uint32_t b) {
    const std::uint64_t id = selected_[a], times = applications_[a];
    selected_[a] = selected_[b];
    applications_[a] = applications_[b];
    selected_[b] = id;
    applications_[b] = times;
  }

  // Where a membrane's blocks ask for different charges, one of the charges is drawn and the other blocks wait.
  ROTOR_HOST_DEVICE std::uint32_t keep_consistent(std::uint32_t selected) {
    bool conflict = false;
    for (std::uint32_t region = 0; region < tables_.region_count; ++region) {
      const std::uint64_t wanted = wanted_[region];
      if ((wanted & (wanted - 1)) == 0) continue;
      do {
        wanted_[region] = wanted & (std::uint64_t{1} << state_.random.below(charge_kinds));
      } while (wanted_[region] == 0);
      conflict = true;
      if (state_.conflict_step != 0) continue;
      state_.conflict_step = state_.steps;
      state_.conflict_region = region;
    }
    if (!conflict) return selected;
    std::uint32_t kept = 0;
    for (std::uint32_t i = 0; i < selected; ++i) {
      if (wanted_[block(i).region] == bit_of(block(i).new_charge)) selected_[kept++] = selected_[i];
    }
    return kept;
  }

  // ⌊m / (k² D)⌋ in whole numbers: the weights are 1/k, and the demand is their sum D, both times the same factor.
  ROTOR_HOST_DEVICE Count share_of(const Reactant& needed) const {
    const Count present = counts_[needed.slot], demand = demands_[needed.slot];
    if (demand == needed.weight) return divided(present, needed.copies);
    const Wide scaled = static_cast<Wide>(present) * needed.weight;
    return divided(scaled >> 64 == 0 ? static_cast<Count>(scaled) / demand : static_cast<Count>(scaled / demand),
                   needed.copies);
  }

  // One round of phase 1 on the first `active` blocks. Those that still fit move to the front; returns how many.
  ROTOR_HOST_DEVICE std::uint32_t distribute(std::uint32_t active) {
    for (std::uint32_t i = 0; i < active; ++i)
      for_reactants(block(i), [&](const Reactant& needed) { demands_[needed.slot] = 0; });
    for (std::uint32_t i = 0; i < active; ++i)
      for_reactants(block(i), [&](const Reactant& needed) { demands_[needed.slot] += needed.weight; });
    for (std::uint32_t i = 0; i < active; ++i) {
      Count least = UINT64_MAX;
      for_reactants(block(i), [&](const Reactant& needed) {
        if (const Count share = share_of(needed); share < least) least = share;
      });
      shares_[i] = least;
    }
    for (std::uint32_t i = 0; i < active; ++i) apply(i, shares_[i]);
    std::uint32_t kept = 0;
    for (std::uint32_t i = 0; i < active; ++i) {
      if (fits(block(i))) swap_entries(i, kept++);
    }
    return kept;
  }

  // Phase 2: in random order, each block takes all that it still can.
  ROTOR_HOST_DEVICE void make_maximal(std::uint32_t active) {
    for (; active > 0; --active) {
      swap_entries(state_.random.below(active), active - 1);
      Count least = UINT64_MAX;
      for_reactants(block(active - 1), [&](const Reactant& needed) {
        if (const Count times = divided(counts_[needed.slot], needed.copies); times < least) least = times;
      });
      apply(active - 1, least);
    }
  }

  // Phases 3 and 4. Every block of every environment has taken its objects by now, so products can be added at once.
  ROTOR_HOST_DEVICE void execute(const Block& chosen, Count left) {
    if (left > 0) charges_[chosen.region] = static_cast<std::uint64_t>(chosen.new_charge);
    for (std::uint32_t id = chosen.first_rule; id < chosen.end_rule && left > 0; ++id) {
      const Rule& rule = tables_.rules[id];
      const Count times = binomial(state_.random, left, rule.share);
      left -= times;
      for (std::uint32_t i = rule.first_product; i < rule.end_product; ++i) {
        const Product& product = tables_.products[i];
        const Wide total = static_cast<Wide>(times) * product.copies + counts_[product.slot];
        if (total > limits::count) state_.overflowed = true;
        counts_[product.slot] = static_cast<Count>(total);
      }
    }
  }

  const Tables& tables_;
  RunState& state_;
  Interleaved<Lanes> counts_, demands_;                  // by slot
  Interleaved<Lanes> charges_, wanted_;                  // by region
  Interleaved<Lanes> selected_, applications_, shares_;  // by applicable block
};

}  // namespace rotor::membrane::population
