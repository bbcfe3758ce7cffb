#include "sim/membrane/spiking/backend.hpp"

namespace rotor::membrane::spiking {
namespace {

// Keeps a list of the neurons that have a rule chosen, so that a step costs what its spikes cost.
class CpuBackend final : public Backend {
 public:
  explicit CpuBackend(const System& system)
      : system_(system), tables_(tables_of(system)), neurons_(system.nodes()), received_(system.nodes()) {}

  void reset(std::uint64_t step_key, Report& report) override {
    busy_.clear();
    for (NodeId node = 0; node < neurons_.size(); ++node) {
      neurons_[node] = open_neuron(tables_, node, system_.spikes[node], step_key);
      if (neurons_[node].rule != none) busy_.push_back(node);
    }
    report.overfull = false;
    fill(report);
  }

  void step(std::span<const InputEntry> inputs, std::uint64_t step_key, Report& report) override {
    const auto send_all = [&](auto deliver) {
      for (const InputEntry& entry : inputs) emit(tables_, entry.node, entry.spikes, deliver);
      for (const NodeId neuron : busy_) fire(tables_, neuron, neurons_[neuron], deliver);
    };
    const auto update = [&](NodeId node) {
      const NeuronState state = settle(tables_, node, neurons_[node], received_[node], step_key);
      neurons_[node] = state;
      received_[node] = 0;
      if (state.rule != none) busy_.push_back(node);
      if (state.spikes > max_spikes) report.overfull = true;
    };
    Count* const received = received_.data();
    if (reaches_many()) {
      send_all([received](NodeId target, Count spikes) { received[target] += spikes; });
      busy_.clear();
      for (NodeId node = 0; node < neurons_.size(); ++node) update(node);
    } else {
      touched_ = busy_;
      send_all([&](NodeId target, Count spikes) {
        if (spikes > 0 && received[target] == 0 && neurons_[target].rule == none) touched_.push_back(target);
        received[target] += spikes;
      });
      busy_.clear();
      for (const NodeId node : touched_) update(node);
    }
    fill(report);
  }

  std::vector<NeuronState> neurons() const override { return neurons_; }

 private:
  // Whether going through all neurons in order is quicker than listing those that a spike reaches.
  bool reaches_many() const {
    std::size_t reached = 0;
    for (const NodeId neuron : busy_) {
      reached += 1 + (neurons_[neuron].is_due() ? system_.synapses_of(neuron).size() : 0);
      if (reached > neurons_.size() / 4) return true;
    }
    return false;
  }

  void fill(Report& report) const {
    report.busy = !busy_.empty();
    report.outputs.clear();
    for (const NodeId output : system_.outputs) report.outputs.push_back(neurons_[output].spikes);
  }

  const System& system_;
  Tables tables_;
  std::vector<NeuronState> neurons_;
  std::vector<Count> received_;
  std::vector<NodeId> busy_, touched_;
};

}  // namespace

std::unique_ptr<Backend> make_cpu_backend(const System& system) { return std::make_unique<CpuBackend>(system); }

}  // namespace rotor::membrane::spiking
