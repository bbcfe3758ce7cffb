#pragma once

#include "sim/membrane/spiking/system.hpp"
#include "sim/membrane/split_mix.hpp"

// What one neuron does in a step, for the CPU and the GPU alike. All neurons `fire`, and then all `settle`.
namespace rotor::membrane::spiking {

// A System's arrays, in host or device memory.
struct Tables {
  const std::uint32_t* first_rule;
  const Rule* rules;
  const std::uint32_t* first_synapse;
  const Synapse* synapses;
  const std::uint32_t* first_progression;
  const Progression* progressions;
};

inline Tables tables_of(const System& system) {
  return {system.first_rule.data(),        system.rules.data(),
          system.first_synapse.data(),     system.synapses.data(),
          system.first_progression.data(), system.progressions.data()};
}

// A neuron between two steps. It has already chosen its next rule, so it is known whether the system has halted.
struct alignas(16) NeuronState {
  Count spikes = 0;
  std::uint32_t rule = none;
  std::uint32_t wait = 0;  // the steps for which it will be closed before the rule is due

  ROTOR_HOST_DEVICE bool is_due() const { return rule != none && wait == 0; }
  bool operator==(const NeuronState&) const = default;
};

ROTOR_HOST_DEVICE bool applies(const Tables& tables, const Rule& rule, Count spikes) {
  if (rule.pattern == none) return spikes == rule.consumes;
  if (spikes < rule.consumes) return false;
  for (std::uint32_t i = tables.first_progression[rule.pattern]; i < tables.first_progression[rule.pattern + 1]; ++i) {
    const Progression& lengths = tables.progressions[i];
    if (spikes < lengths.first || spikes > lengths.last) continue;
    if (lengths.step == 1 || (spikes - lengths.first) % lengths.step == 0) return true;
  }
  return false;
}

// One of the applicable rules, each as likely as the others, or `none`. Those without a pattern are found by bisection.
ROTOR_HOST_DEVICE std::uint32_t choose_rule(const Tables& tables, NodeId neuron, Count spikes, std::uint64_t step_key) {
  const Rule* const rules = tables.rules;
  const std::uint32_t end = tables.first_rule[neuron + 1];
  std::uint32_t first = tables.first_rule[neuron], plain_end = end, found = 0, chosen = none;
  for (; plain_end > first && rules[plain_end - 1].pattern != none; --plain_end) {
    if (!applies(tables, rules[plain_end - 1], spikes)) continue;
    chosen = plain_end - 1;
    ++found;
  }
  for (std::uint32_t last = plain_end; first < last;) {
    const std::uint32_t middle = (first + last) / 2;
    if (rules[middle].consumes < spikes) {
      first = middle + 1;
    } else {
      last = middle;
    }
  }
  for (std::uint32_t i = first; i < plain_end && rules[i].consumes == spikes; ++i) {
    chosen = i;
    ++found;
  }
  if (found < 2) return chosen;
  std::uint32_t skipped = SplitMix(step_key, neuron).below(found);
  for (chosen = first;; ++chosen) {
    if (chosen < plain_end && rules[chosen].consumes != spikes) chosen = plain_end;
    if (applies(tables, rules[chosen], spikes) && skipped-- == 0) return chosen;
  }
}

// `deliver(target, spikes)` adds to what a node receives in this step.
template <class Deliver>
ROTOR_HOST_DEVICE void emit(const Tables& tables, NodeId node, Count spikes, Deliver deliver) {
  if (spikes == 0) return;
  const Synapse* const end = tables.synapses + tables.first_synapse[node + 1];
  for (const Synapse* synapse = tables.synapses + tables.first_synapse[node]; synapse != end; ++synapse)
    deliver(synapse->target, spikes * synapse->weight);
}

template <class Deliver>
ROTOR_HOST_DEVICE void fire(const Tables& tables, NodeId neuron, const NeuronState& state, Deliver deliver) {
  if (state.is_due()) emit(tables, neuron, tables.rules[state.rule].produces, deliver);
}

ROTOR_HOST_DEVICE NeuronState open_neuron(const Tables& tables, NodeId neuron, Count spikes, std::uint64_t step_key) {
  const std::uint32_t rule = choose_rule(tables, neuron, spikes, step_key);
  return {spikes, rule, rule == none ? 0 : tables.rules[rule].delay};
}

// A closed neuron loses what it was sent.
ROTOR_HOST_DEVICE NeuronState settle(const Tables& tables, NodeId neuron, const NeuronState& state, Count received,
                                     std::uint64_t step_key) {
  if (state.wait > 0) return {state.spikes, state.rule, state.wait - 1};
  if (state.rule == none && received == 0) return state;
  const Count consumed = state.rule == none ? 0 : tables.rules[state.rule].consumes;
  return open_neuron(tables, neuron, state.spikes - consumed + received, step_key);
}

}  // namespace rotor::membrane::spiking
