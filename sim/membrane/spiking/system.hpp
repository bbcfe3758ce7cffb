#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include "sim/membrane/model.hpp"

// Spiking neural P systems; docs/spiking.md has their semantics.
namespace rotor::membrane::spiking {

constexpr std::size_t max_neurons = 10'000'000;
constexpr std::size_t max_rules = 50'000'000;  // and likewise synapses, and entries of input trains
constexpr Count max_spikes = Count{1} << 62;   // in a neuron, and sent to one in a step
constexpr std::int64_t max_delay = 1'000'000'000;
constexpr std::int64_t max_weight = 1'000'000'000;

using NodeId = std::uint32_t;

// first, first + step, ... up to last.
struct Progression {
  static constexpr Count endless = UINT64_MAX;
  Count first = 0;
  Count step = 1;
  Count last = 0;
  auto operator<=>(const Progression&) const = default;
};

// E/a^consumes → a^produces; delay
struct Rule {
  Count consumes = 1;
  Count produces = 0;
  std::uint32_t delay = 0;
  std::uint32_t pattern = none;  // E; with none, the neuron must hold just what the rule consumes
  auto operator<=>(const Rule&) const = default;
};

struct Synapse {
  NodeId target = 0;
  std::uint32_t weight = 1;
};

// Inputs and outputs are nodes without rules. An output keeps what it receives.
enum class Role : std::uint8_t { Neuron, Input, Output };

struct InputEntry {
  std::int64_t step = 0;
  NodeId node = 0;
  Count spikes = 0;
};

// Each `first_` array has one entry more than there are owners, and the next entry is where an owner's part ends.
struct System {
  std::vector<std::string> names;
  std::vector<Role> roles;
  std::vector<Count> spikes;
  std::vector<std::array<float, 2>> positions;  // empty unless the file has them

  std::vector<std::uint32_t> first_rule;
  std::vector<Rule> rules;  // within a neuron, by what they consume; those with a pattern last
  std::vector<std::uint32_t> first_synapse;
  std::vector<Synapse> synapses;

  std::vector<std::string> patterns;
  std::vector<std::uint32_t> first_progression{0};
  std::vector<Progression> progressions;  // the counts that each pattern matches

  std::vector<InputEntry> inputs;  // by step
  std::int64_t input_steps = 0;    // the longest train, with its trailing zeros
  std::vector<NodeId> outputs;
  bool binary_trains = false;  // a digit is 1 however many spikes came

  std::size_t nodes() const { return names.size(); }
  std::span<const Rule> rules_of(NodeId node) const {
    return {rules.data() + first_rule[node], rules.data() + first_rule[node + 1]};
  }
  std::span<const Synapse> synapses_of(NodeId node) const {
    return {synapses.data() + first_synapse[node], synapses.data() + first_synapse[node + 1]};
  }
};

}  // namespace rotor::membrane::spiking
