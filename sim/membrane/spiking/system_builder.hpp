#pragma once

#include <unordered_map>

#include "sim/membrane/spiking/system.hpp"

namespace rotor::membrane::spiking {

// Takes a system's parts in any order, and packs them. Every method may throw InputError, which names no place.
class SystemBuilder {
 public:
  // What a second synapse between the same two nodes does.
  enum class Repeats { CountOnce, AddWeights };

  NodeId add_node(std::string name, Role role = Role::Neuron, Count spikes = 0);
  // For Rule::pattern.
  std::uint32_t pattern(const std::string& text);
  bool matches_nothing(std::uint32_t pattern) const;
  // A rule that its neuron has already is dropped.
  void add_rule(NodeId neuron, const Rule& rule);
  void add_synapse(NodeId source, NodeId target, std::uint32_t weight = 1);
  void add_input(const InputEntry& entry);

  System finish(Repeats repeats);

 private:
  void check_inflow() const;

  System system_;
  std::unordered_map<std::string, std::uint32_t> patterns_;
  std::vector<std::pair<NodeId, Rule>> rules_;
  std::vector<std::pair<NodeId, Synapse>> synapses_;
};

}  // namespace rotor::membrane::spiking
