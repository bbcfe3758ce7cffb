#include "sim/membrane/spiking/session.hpp"

#include <algorithm>

#include "support/error.hpp"
#include "support/stopwatch.hpp"

namespace rotor::membrane::spiking {

Count input_at(const System& system, NodeId input, std::int64_t step) {
  Count spikes = 0;
  for (const InputEntry& entry : std::ranges::equal_range(system.inputs, step, {}, &InputEntry::step))
    spikes += entry.node == input ? entry.spikes : 0;
  return spikes;
}

Count Snapshot::emitted(NodeId node) const {
  if (system->roles[node] == Role::Input) return input_at(*system, node, step);
  return !before.empty() && before[node].is_due() ? system->rules[before[node].rule].produces : 0;
}

void Session::go_to(const Request& request) {
  worker_.cancel();
  worker_.post([this, request](const std::stop_token& cancelled) {
    const Processor processor = request.processor.value_or(best_processor(*request.system));
    try {
      prepare(request, processor);
      run_to(request.step, cancelled);
    } catch (const std::exception& error) {
      if (processor == Processor::Cpu) throw;
      failure_.exchange(std::string(describe(error)) + "; the CPU has taken over");
      prepare(request, Processor::Cpu);
      run_to(request.step, cancelled);
    }
  });
}

void Session::stop() {
  worker_.cancel();
  worker_.post([this](const std::stop_token&) { simulation_ ? publish() : void(); });
}

void Session::prepare(const Request& request, Processor processor) {
  const bool same_engine = simulation_ && draft_.system == request.system && draft_.processor == processor;
  if (same_engine && seed_ == request.seed && simulation_->steps() <= request.step) return;
  same_engine ? simulation_->reset(request.seed) : void(simulation_.emplace(request.system, processor, request.seed));
  seed_ = request.seed;
  draft_ = {request.system,
            draft_.system == request.system ? draft_.layout : std::make_shared<Layout>(lay_out(*request.system)),
            processor};
}

void Session::run_to(std::int64_t target, const std::stop_token& cancelled) {
  constexpr double seconds_between_snapshots = 0.15;
  const bool is_small = draft_.system->nodes() <= Layout::max_nodes;
  for (Stopwatch unseen; simulation_->steps() < target && !simulation_->halted();) {
    if (cancelled.stop_requested()) return;
    // Reading a large system's neurons takes as long as a step.
    std::vector<NeuronState> before;
    if (is_small || simulation_->steps() + 1 == target) before = shown_neurons();
    try {
      const Stopwatch clock;
      simulation_->step();
      draft_.seconds += clock.seconds();
    } catch (const LimitReached& limit) {
      draft_.stopped = limit.what();
      break;
    }
    draft_.before = std::move(before);
    if (unseen.seconds() < seconds_between_snapshots) continue;
    publish();
    unseen.restart();
  }
  publish();
}

std::vector<NeuronState> Session::shown_neurons() const {
  std::vector<NeuronState> neurons = simulation_->neurons();
  neurons.resize(draft_.layout->order.size());
  return neurons;
}

void Session::publish() {
  Snapshot snapshot = draft_;
  snapshot.step = simulation_->steps();
  snapshot.halted = simulation_->halted();
  snapshot.bytes = simulation_->bytes();
  snapshot.neurons = shown_neurons();
  const std::int64_t first = std::max<std::int64_t>(snapshot.step - Snapshot::max_digits, 0) + 1;
  for (const Train& train : simulation_->trains()) {
    if (snapshot.outputs.size() == Snapshot::max_outputs) break;
    snapshot.outputs.push_back({train.digits(first, snapshot.step), train.interval()});
  }
  snapshot_.exchange(std::make_shared<Snapshot>(std::move(snapshot)));
}

}  // namespace rotor::membrane::spiking
