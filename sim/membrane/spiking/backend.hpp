#pragma once

#include <memory>

#include "sim/membrane/spiking/neuron.hpp"

namespace rotor::membrane::spiking {

// Holds the neurons on one processor. `step_key` decides the random choices that a call makes.
class Backend {
 public:
  struct Report {
    bool busy = false;           // some neuron has a rule chosen
    bool overfull = false;       // some neuron holds more than max_spikes
    std::vector<Count> outputs;  // all that each has received so far
  };

  virtual ~Backend() = default;
  virtual void reset(std::uint64_t step_key, Report& report) = 0;
  // `inputs` is a part of System::inputs.
  virtual void step(std::span<const InputEntry> inputs, std::uint64_t step_key, Report& report) = 0;
  virtual std::vector<NeuronState> neurons() const = 0;
};

// The system must outlive them.
std::unique_ptr<Backend> make_cpu_backend(const System& system);
std::unique_ptr<Backend> make_gpu_backend(const System& system);

}  // namespace rotor::membrane::spiking
