#include "sim/membrane/plingua/spiking_builder.hpp"

#include <algorithm>

#include "sim/membrane/plingua/value.hpp"

namespace rotor::membrane::plingua {

using spiking::InputEntry, spiking::NodeId, spiking::Role;

Symbol SpikingBuilder::symbol(const std::string& name) {
  if (name != "a") fail("a neuron holds only spikes, which are written a; '{}' is not supported", name);
  return 0;
}

Label SpikingBuilder::label(const std::string& name) {
  const Label label = labels_.intern(name);
  stay_within(labels_.size(), spiking::max_neurons, "neurons");
  labelled_.resize(labels_.size());
  return label;
}

void SpikingBuilder::add_neuron(Label label, unsigned offset) {
  stay_within(neurons_.size() + 1, spiking::max_neurons, "neurons");
  Labelled& labelled = labelled_[label];
  const auto neuron = static_cast<NodeId>(neurons_.size());
  neurons_.push_back({label, ++labelled.declarations});
  (labelled.first == none ? labelled.first : neurons_[labelled.last].next) = neuron;
  labelled.last = neuron;
  if (labelled.declarations > 1)
    warnings_.add(offset, "{} is declared again, which makes another neuron", labels_[label]);
}

void SpikingBuilder::set_network(NetworkPart part, std::span<const Label> labels, std::span<const std::int64_t> numbers,
                                 unsigned offset) {
  expect_rules(labels.size() + train_.size() + outputs_.size());
  for (const Label label : labels) labelled_[label].needed_at = offset;
  switch (part) {
    case NetworkPart::Neurons:
      for (const Label label : labels) add_neuron(label, offset);
      break;
    case NetworkPart::Synapses:
      for (std::size_t i = 0; i < labels.size(); i += 2) synapses_.emplace_back(labels[i], labels[i + 1]);
      break;
    case NetworkPart::Input:
      if (labels.size() > 1) fail("a system has one input neuron");
      input_ = labels[0];
      break;
    case NetworkPart::InputTrain:
      for (std::size_t i = 0; i < numbers.size(); i += 2) {
        if (numbers[i] < 1 || numbers[i + 1] < 0) fail("an input is (step, spikes), and steps count from 1");
        train_.push_back({numbers[i], none, static_cast<Count>(numbers[i + 1])});
      }
      train_offset_ = offset;
      break;
    case NetworkPart::Outputs:
      outputs_.insert(outputs_.end(), labels.begin(), labels.end());
      break;
    case NetworkPart::Mode:
      if (std::ranges::count(numbers, 0) < std::ssize(numbers))
        fail("asynchronous and sequential modes are not supported; this must be 0");
  }
}

void SpikingBuilder::set_objects(Label label, Label /*environment*/, const Multiset& objects, bool adds,
                                 unsigned offset) {
  Labelled& labelled = labelled_[label];
  labelled.spikes = add_product(adds ? labelled.spikes : 0, count_of(objects, 0));
  labelled.used_at = offset;
}

void SpikingBuilder::expect_rules(double count) const {
  stay_within(static_cast<double>(rules()) + count, spiking::max_rules, "neurons, synapses and rules");
}

void SpikingBuilder::add_rule(WrittenRule written, unsigned offset) {
  expect_rules(1);
  const auto is_plain = [&](const Brackets& side) {
    return side.charge == Charge::Neutral && side.children.empty() && !side.dissolves &&
           (side.label == none || side.label == written.left.label);
  };
  if (written.priority || written.two_way || !written.left_outside.empty() || written.has_right_outside ||
      written.right.size() != 1 || !is_plain(written.left) || !is_plain(written.right[0])) {
    fail("a spiking rule is [a*c --> a*p]'h \"E\" :: d, or [a*c --> #]'h \"E\"");
  }
  spiking::Rule rule{count_of(written.left.objects, 0), count_of(written.right[0].objects, 0)};
  if (rule.consumes == 0) fail("a rule must consume a spike");
  if (rule.produces > rule.consumes) fail("a rule cannot emit more spikes than it consumes");
  const std::int64_t delay = Value::integer(written.parameter.value_or(0)).as_whole("a delay");
  if (delay < 0 || delay > spiking::max_delay) fail("a delay must be from 0 to {}, not {}", spiking::max_delay, delay);
  if (delay > 0 && rule.produces == 0) fail("a forgetting rule cannot have a delay");
  rule.delay = static_cast<std::uint32_t>(delay);
  if (written.pattern && !written.pattern->empty()) {
    try {
      rule.pattern = builder_.pattern(std::string(*written.pattern));
    } catch (const InputError& error) {
      fail("{}", error.what());
    }
    if (builder_.matches_nothing(rule.pattern)) {
      warnings_.add(offset, "\"{}\" matches no number of spikes; write a{{3}} for three", printable(*written.pattern));
    }
  }
  rules_.emplace_back(written.left.label, rule);
  labelled_[written.left.label].used_at = offset;
}

template <class Visit>
void SpikingBuilder::for_neurons(Label label, const Visit& visit) const {
  source_.throw_if_cancelled();
  for (NodeId neuron = labelled_[label].first; neuron != none; neuron = neurons_[neuron].next) visit(neuron);
}

// The input train and the environment of each output neuron become nodes, as they are in WebSnapse.
spiking::System SpikingBuilder::build() {
  for (const Neuron& neuron : neurons_) {
    const std::string& name = labels_[neuron.label];
    builder_.add_node(neuron.number == 1 ? name : fmt::format("{} ({})", name, neuron.number), Role::Neuron,
                      labelled_[neuron.label].spikes);
  }
  for (; !rules_.empty(); rules_.pop_front())
    for_neurons(rules_.front().first, [&](NodeId neuron) { builder_.add_rule(neuron, rules_.front().second); });
  for (; !synapses_.empty(); synapses_.pop_front()) {
    for_neurons(synapses_.front().first, [&](NodeId source) {
      for_neurons(synapses_.front().second, [&](NodeId target) { builder_.add_synapse(source, target); });
    });
  }
  if (!train_.empty()) {
    const NodeId input = builder_.add_node("input", Role::Input);
    for_neurons(input_, [&](NodeId target) { builder_.add_synapse(input, target); });
    for (const InputEntry& entry : train_) builder_.add_input({entry.step, input, entry.spikes});
  }
  std::set<Label> seen;
  for (const Label label : outputs_) {
    if (!seen.insert(label).second) continue;
    const NodeId output = builder_.add_node(labels_[label], Role::Output);
    for_neurons(label, [&](NodeId source) { builder_.add_synapse(source, output); });
  }
  spiking::System system = builder_.finish(spiking::SystemBuilder::Repeats::CountOnce);
  system.binary_trains = true;
  return system;
}

spiking::System SpikingBuilder::finish(unsigned main_offset) {
  if (neurons_.empty()) source_.refuse_at(main_offset, "main never declares neurons with @mu");
  if (!train_.empty() && input_ == none) source_.refuse_at(train_offset_, "name the input neuron with @min");
  for (Label label = 0; label < labels_.size(); ++label) {
    const Labelled& labelled = labelled_[label];
    if (labelled.declarations > 0) continue;
    if (labelled.needed_at != 0) source_.refuse_at(labelled.needed_at, "no neuron is labelled " + labels_[label]);
    warnings_.add(labelled.used_at, "no neuron is labelled {}, so this is left out", labels_[label]);
  }
  try {
    return build();
  } catch (const InputError& error) {
    source_.refuse_at(main_offset, error.what());
  }
}

}  // namespace rotor::membrane::plingua
