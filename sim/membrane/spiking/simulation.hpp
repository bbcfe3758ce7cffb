#pragma once

#include "sim/membrane/engine.hpp"
#include "sim/membrane/spiking/backend.hpp"

namespace rotor::membrane::spiking {

// What an output has received. Steps in which nothing came take no room.
struct Train {
  struct Arrival {
    std::int64_t step = 0;
    Count spikes = 0;
    bool operator==(const Arrival&) const = default;
  };
  std::vector<Arrival> arrivals;

  // One for each of the steps from `first` to `last`. More than 9 spikes read as 9.
  std::string digits(std::int64_t first, std::int64_t last) const;
  // The steps between the first two arrivals, which is how a generator gives its number.
  std::optional<std::int64_t> interval() const;
  bool operator==(const Train&) const = default;
};

// The GPU, if there is one and the system is large enough to gain.
Processor best_processor(const System& system);

// A running system. A seed gives the same run on both processors.
class Simulation {
 public:
  Simulation(std::shared_ptr<const System> system, Processor processor, std::uint64_t seed);

  void reset(std::uint64_t seed);
  // Returns false, changing nothing, if it has halted. Throws LimitReached, changing nothing, if a neuron is too full.
  bool step();
  bool halted() const { return !report_.busy && steps_ >= system_->input_steps; }

  std::int64_t steps() const { return steps_; }
  std::vector<NeuronState> neurons() const { return backend_->neurons(); }
  // In the order of System::outputs.
  const std::vector<Train>& trains() const { return trains_; }
  // Those that the last step sent.
  std::span<const InputEntry> last_inputs() const { return inputs_; }
  // Of the system's arrays and the neurons' states, without the names.
  std::size_t bytes() const;

 private:
  std::uint64_t step_key() const { return SplitMix(seed_, steps_).next(); }

  std::shared_ptr<const System> system_;
  std::unique_ptr<Backend> backend_;
  std::uint64_t seed_ = 0;
  std::int64_t steps_ = 0;
  std::span<const InputEntry> inputs_;
  Backend::Report report_, earlier_;
  std::vector<Train> trains_;
};

// For measuring: each neuron has three rules, two of which compete, and four synapses to neurons near it. It never
// halts.
System random_network(std::uint32_t neurons, std::uint64_t seed);

}  // namespace rotor::membrane::spiking
