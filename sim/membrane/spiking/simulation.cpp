#include "sim/membrane/spiking/simulation.hpp"

#include <algorithm>

#include "rotor_build.hpp"
#include "sim/gpu/device.hpp"
#include "sim/membrane/spiking/system_builder.hpp"

namespace rotor::membrane::spiking {
namespace {

std::unique_ptr<Backend> make_backend(const System& system, Processor processor) {
  if (processor == Processor::Gpu) gpu::require_device("the GPU engine");
#if ROTOR_HAS_CUDA
  if (processor == Processor::Gpu) return make_gpu_backend(system);
#endif
  return make_cpu_backend(system);
}

}  // namespace

std::string Train::digits(std::int64_t first, std::int64_t last) const {
  std::string text(std::max<std::int64_t>(last - first + 1, 0), '0');
  for (auto at = std::ranges::lower_bound(arrivals, first, {}, &Arrival::step);
       at != arrivals.end() && at->step <= last; ++at) {
    text[at->step - first] = static_cast<char>('0' + std::min<Count>(at->spikes, 9));
  }
  return text;
}

std::optional<std::int64_t> Train::interval() const {
  return arrivals.size() < 2 ? std::nullopt : std::optional(arrivals[1].step - arrivals[0].step);
}

Processor best_processor(const System& system) {
  constexpr std::size_t worthwhile_neurons = 50'000;
  return system.nodes() >= worthwhile_neurons && gpu::device().available() ? Processor::Gpu : Processor::Cpu;
}

Simulation::Simulation(std::shared_ptr<const System> system, Processor processor, std::uint64_t seed)
    : system_(std::move(system)), backend_(make_backend(*system_, processor)) {
  reset(seed);
}

void Simulation::reset(std::uint64_t seed) {
  seed_ = seed;
  steps_ = 0;
  inputs_ = std::span(system_->inputs).first(0);
  trains_.assign(system_->outputs.size(), {});
  backend_->reset(step_key(), report_);
}

bool Simulation::step() {
  if (halted()) return false;
  if (report_.overfull) throw LimitReached("a neuron holds more than 2^62 spikes");
  ++steps_;
  inputs_ = std::ranges::equal_range(system_->inputs, steps_, {}, &InputEntry::step);
  earlier_ = report_;
  backend_->step(inputs_, step_key(), report_);
  for (std::size_t i = 0; i < trains_.size(); ++i) {
    if (const Count spikes = report_.outputs[i] - earlier_.outputs[i])
      trains_[i].arrivals.push_back({steps_, system_->binary_trains ? 1 : spikes});
  }
  return true;
}

std::size_t Simulation::bytes() const {
  const auto total = [](const auto&... arrays) { return (std::span(arrays).size_bytes() + ...); };
  const System& system = *system_;
  return total(system.spikes, system.first_rule, system.rules, system.first_synapse, system.synapses,
               system.progressions, system.inputs) +
         system.nodes() * (sizeof(NeuronState) + sizeof(Count));
}

System random_network(std::uint32_t neurons, std::uint64_t seed) {
  constexpr std::uint32_t reach = 1000;
  SplitMix random(seed, 0);
  SystemBuilder builder;
  const std::uint32_t odd = builder.pattern("a(aa)*"), even = builder.pattern("(aa)+");
  for (NodeId neuron = 0; neuron < neurons; ++neuron) {
    builder.add_node(std::to_string(neuron), Role::Neuron, 1 + random.below(4));
    builder.add_rule(neuron, {1, 1, 0, odd});
    builder.add_rule(neuron, {2, 1, 1, even});
    builder.add_rule(neuron, {2, 0, 0, even});
    for (int i = 0; i < 4; ++i) builder.add_synapse(neuron, (neuron + 1 + random.below(reach)) % neurons);
  }
  builder.add_synapse(0, builder.add_node("out", Role::Output));
  return builder.finish(SystemBuilder::Repeats::CountOnce);
}

}  // namespace rotor::membrane::spiking
