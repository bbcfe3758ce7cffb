#include "sim/membrane/spiking/system_builder.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "sim/membrane/source.hpp"
#include "sim/membrane/spiking/pattern.hpp"
#include "support/error.hpp"

namespace rotor::membrane::spiking {
namespace {

void expect_room(std::size_t count, std::size_t limit, std::string_view what) {
  if (count >= limit) refuse("this goes past the limit of {} {}", limit, what);
}

// Groups parts by their owner, sorts each group by `key`, and hands each repeat of a key to `merge` in place of keeping
// it.
template <class Part, class Key, class Merge>
std::vector<Part> pack(std::vector<std::pair<NodeId, Part>>&& owned, std::size_t owners,
                       std::vector<std::uint32_t>& first, Key key, Merge merge) {
  std::vector<std::uint32_t> ends(owners + 1);
  for (const auto& [owner, part] : owned) ++ends[owner + 1];
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  std::vector<Part> parts(owned.size());
  for (const auto& [owner, part] : std::exchange(owned, {})) parts[ends[owner]++] = part;
  first.assign(1, 0);
  std::uint32_t kept = 0, next = 0;
  for (std::size_t owner = 0; owner < owners; ++owner) {
    const std::span group(parts.data() + next, parts.data() + ends[owner]);
    if (!std::ranges::is_sorted(group, {}, key)) std::ranges::sort(group, {}, key);
    for (; next < ends[owner]; ++next) {
      if (kept > first.back() && key(parts[kept - 1]) == key(parts[next])) {
        merge(parts[kept - 1], parts[next]);
      } else {
        parts[kept++] = parts[next];
      }
    }
    first.push_back(kept);
  }
  parts.resize(kept);
  return parts;
}

}  // namespace

NodeId SystemBuilder::add_node(std::string name, Role role, Count spikes) {
  const auto node = static_cast<NodeId>(system_.nodes());
  expect_room(node, max_neurons, "neurons");
  if (spikes > max_spikes) refuse("{} starts with more than 2^62 spikes", printable(name));
  system_.names.push_back(std::move(name));
  system_.roles.push_back(role);
  system_.spikes.push_back(spikes);
  if (role == Role::Output) system_.outputs.push_back(node);
  return node;
}

std::uint32_t SystemBuilder::pattern(const std::string& text) {
  if (const auto found = patterns_.find(text); found != patterns_.end()) return found->second;
  const std::vector<Progression> lengths = compile_pattern(text);
  system_.progressions.insert(system_.progressions.end(), lengths.begin(), lengths.end());
  expect_room(system_.progressions.size(), max_rules, "terms in regular expressions");
  system_.first_progression.push_back(system_.progressions.size());
  system_.patterns.push_back(text);
  return patterns_[text] = system_.patterns.size() - 1;
}

bool SystemBuilder::matches_nothing(std::uint32_t pattern) const {
  return system_.first_progression[pattern] == system_.first_progression[pattern + 1];
}

void SystemBuilder::add_rule(NodeId neuron, const Rule& rule) {
  expect_room(rules_.size(), max_rules, "rules");
  rules_.emplace_back(neuron, rule);
}

void SystemBuilder::add_synapse(NodeId source, NodeId target, std::uint32_t weight) {
  expect_room(synapses_.size(), max_rules, "synapses");
  synapses_.emplace_back(source, Synapse{target, weight});
}

void SystemBuilder::add_input(const InputEntry& entry) {
  expect_room(system_.inputs.size(), max_rules, "entries of input trains");
  system_.input_steps = std::max(system_.input_steps, entry.step);
  if (entry.spikes > 0) system_.inputs.push_back(entry);
}

// With this bound, the engines' additions need no check.
void SystemBuilder::check_inflow() const {
  std::vector<double> emitted(system_.nodes()), received(system_.nodes());
  for (const InputEntry& entry : system_.inputs) emitted[entry.node] += static_cast<double>(entry.spikes);
  for (NodeId node = 0; node < system_.nodes(); ++node) {
    for (const Rule& rule : system_.rules_of(node))
      emitted[node] = std::max(emitted[node], static_cast<double>(rule.produces));
    for (const Synapse& synapse : system_.synapses_of(node)) received[synapse.target] += emitted[node] * synapse.weight;
  }
  const auto most = std::ranges::max_element(received);
  if (*most < static_cast<double>(max_spikes)) return;
  refuse("{} could receive more than 2^62 spikes in one step", printable(system_.names[most - received.begin()]));
}

System SystemBuilder::finish(Repeats repeats) {
  if (system_.nodes() == 0) refuse("the system has no neurons");
  system_.rules = pack(
      std::exchange(rules_, {}), system_.nodes(), system_.first_rule,
      [](const Rule& rule) { return std::pair(rule.pattern != none, rule); }, [](Rule&, const Rule&) {});
  system_.synapses = pack(
      std::exchange(synapses_, {}), system_.nodes(), system_.first_synapse,
      [](const Synapse& synapse) { return synapse.target; },
      [&](Synapse& kept, const Synapse& repeat) {
        if (repeats == Repeats::AddWeights) kept.weight += repeat.weight;
        if (kept.weight > max_weight) refuse("repeated synapses weigh more than the limit of {}", max_weight);
      });
  std::ranges::stable_sort(system_.inputs, {}, &InputEntry::step);
  check_inflow();
  return std::move(system_);
}

}  // namespace rotor::membrane::spiking
