#pragma once

#include <deque>

#include "sim/membrane/plingua/builder.hpp"
#include "sim/membrane/plingua/warnings.hpp"
#include "sim/membrane/spiking/system_builder.hpp"

namespace rotor::membrane::plingua {

// A file may name a neuron before it declares it, or declare a label twice, so all is kept by label until the end.
class SpikingBuilder final : public Builder {
 public:
  SpikingBuilder(const Source& source, std::vector<std::string>& warnings)
      : source_(source), warnings_(source, warnings) {}

  Symbol symbol(const std::string& name) override;
  Label label(const std::string& name) override;
  void set_network(NetworkPart part, std::span<const Label> labels, std::span<const std::int64_t> numbers,
                   unsigned offset) override;
  void set_objects(Label label, Label environment, const Multiset& objects, bool adds, unsigned offset) override;
  void expect_rules(double count) const override;
  void add_rule(WrittenRule written, unsigned offset) override;
  std::size_t rules() const override { return neurons_.size() + synapses_.size() + rules_.size(); }

  spiking::System finish(unsigned main_offset);

 private:
  struct Labelled {
    Count spikes = 0;
    spiking::NodeId first = none, last = none;  // its neurons, linked by Neuron::next
    std::uint32_t declarations = 0;
    unsigned needed_at = 0;  // a statement that is an error without it
    unsigned used_at = 0;    // and one that is only lost
  };
  struct Neuron {
    Label label = 0;
    std::uint32_t number = 1;  // among those with its label
    spiking::NodeId next = none;
  };

  void add_neuron(Label label, unsigned offset);
  template <class Visit>
  void for_neurons(Label label, const Visit& visit) const;
  spiking::System build();

  const Source& source_;
  Warnings warnings_;
  spiking::SystemBuilder builder_;
  Names labels_;
  std::vector<Labelled> labelled_;
  std::vector<Neuron> neurons_;
  std::deque<std::pair<Label, Label>> synapses_;
  std::deque<std::pair<Label, spiking::Rule>> rules_;
  std::vector<Label> outputs_;
  Label input_ = none;
  std::vector<spiking::InputEntry> train_;
  unsigned train_offset_ = 0;
};

}  // namespace rotor::membrane::plingua
