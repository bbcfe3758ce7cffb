#include "sim/gpu/stream.hpp"
#include "sim/membrane/spiking/backend.hpp"
#include "sim/membrane/upload.cuh"

namespace rotor::membrane::spiking {
namespace {

constexpr unsigned block_size = 256;
// The words that the host reads after a step. The outputs' counts follow the two flags.
enum ReportWord { busy_word, overfull_word, first_output_word };

struct AtomicDelivery {
  Count* received;
  __device__ void operator()(NodeId target, Count spikes) const {
    atomicAdd(reinterpret_cast<unsigned long long*>(received + target), static_cast<unsigned long long>(spikes));
  }
};

__device__ std::uint32_t thread_index() { return blockIdx.x * blockDim.x + threadIdx.x; }

// Every thread of the block must call this.
__device__ void raise_flags(const NeuronState& state, Count* report) {
  if (state.spikes > max_spikes) report[overfull_word] = 1;
  if (__syncthreads_or(state.rule != none) != 0 && threadIdx.x == 0) report[busy_word] = 1;
}

__global__ void start_kernel(Tables tables, std::uint32_t nodes, const Count* spikes, std::uint64_t step_key,
                             NeuronState* neurons, Count* report) {
  const NodeId node = thread_index();
  NeuronState state;
  if (node < nodes) neurons[node] = state = open_neuron(tables, node, spikes[node], step_key);
  raise_flags(state, report);
}

__global__ void input_kernel(Tables tables, std::uint32_t count, const InputEntry* entries, Count* received) {
  const std::uint32_t i = thread_index();
  if (i < count) emit(tables, entries[i].node, entries[i].spikes, AtomicDelivery{received});
}

__global__ void fire_kernel(Tables tables, std::uint32_t nodes, const NeuronState* neurons, Count* received) {
  const NodeId node = thread_index();
  if (node < nodes) fire(tables, node, neurons[node], AtomicDelivery{received});
}

__global__ void settle_kernel(Tables tables, std::uint32_t nodes, std::uint64_t step_key, NeuronState* neurons,
                              Count* received, Count* report) {
  const NodeId node = thread_index();
  NeuronState state;
  if (node < nodes) {
    neurons[node] = state = settle(tables, node, neurons[node], received[node], step_key);
    received[node] = 0;
  }
  raise_flags(state, report);
}

__global__ void output_kernel(std::uint32_t count, const NodeId* outputs, const NeuronState* neurons, Count* report) {
  const std::uint32_t i = thread_index();
  if (i < count) report[first_output_word + i] = neurons[outputs[i]].spikes;
}

// A thread for each neuron. The system is copied once; a step brings back two flags and the outputs' counts.
class GpuBackend final : public Backend {
 public:
  explicit GpuBackend(const System& system) : system_(system) {}

  void reset(std::uint64_t step_key, Report& report) override {
    received_.zero(stream_);
    report_.zero(stream_);
    launch(start_kernel, nodes_, tables_, nodes_, spikes_.data(), step_key, neurons_.data(), report_.data());
    read(report);
  }

  void step(std::span<const InputEntry> inputs, std::uint64_t step_key, Report& report) override {
    report_.zero(stream_);
    if (const auto count = static_cast<std::uint32_t>(inputs.size())) {
      launch(input_kernel, count, tables_, count, inputs_.data() + (inputs.data() - system_.inputs.data()),
             received_.data());
    }
    launch(fire_kernel, nodes_, tables_, nodes_, neurons_.data(), received_.data());
    launch(settle_kernel, nodes_, tables_, nodes_, step_key, neurons_.data(), received_.data(), report_.data());
    read(report);
  }

  std::vector<NeuronState> neurons() const override {
    std::vector<NeuronState> states(nodes_);
    neurons_.download(states, stream_);
    return states;
  }

 private:
  template <class... Parameters, class... Arguments>
  void launch(void (*kernel)(Parameters...), std::uint32_t threads, Arguments... arguments) {
    kernel<<<(threads + block_size - 1) / block_size, block_size, 0, stream_>>>(arguments...);
    ROTOR_CUDA(cudaGetLastError());
  }

  void read(Report& report) {
    if (const auto count = static_cast<std::uint32_t>(system_.outputs.size()))
      launch(output_kernel, count, count, outputs_.data(), neurons_.data(), report_.data());
    report_.download(words_, stream_);
    report.busy = words_[busy_word] != 0;
    report.overfull = words_[overfull_word] != 0;
    report.outputs.assign(words_.begin() + first_output_word, words_.end());
  }

  const System& system_;
  std::uint32_t nodes_ = static_cast<std::uint32_t>(system_.nodes());
  gpu::Stream stream_;
  gpu::Buffer<std::uint32_t> first_rule_ = uploaded(system_.first_rule, stream_);
  gpu::Buffer<Rule> rules_ = uploaded(system_.rules, stream_);
  gpu::Buffer<std::uint32_t> first_synapse_ = uploaded(system_.first_synapse, stream_);
  gpu::Buffer<Synapse> synapses_ = uploaded(system_.synapses, stream_);
  gpu::Buffer<std::uint32_t> first_progression_ = uploaded(system_.first_progression, stream_);
  gpu::Buffer<Progression> progressions_ = uploaded(system_.progressions, stream_);
  gpu::Buffer<Count> spikes_ = uploaded(system_.spikes, stream_);
  gpu::Buffer<InputEntry> inputs_ = uploaded(system_.inputs, stream_);
  gpu::Buffer<NodeId> outputs_ = uploaded(system_.outputs, stream_);
  Tables tables_{first_rule_.data(),        rules_.data(),       first_synapse_.data(), synapses_.data(),
                 first_progression_.data(), progressions_.data()};
  gpu::Buffer<NeuronState> neurons_{nodes_};
  gpu::Buffer<Count> received_{nodes_};
  std::vector<Count> words_ = std::vector<Count>(first_output_word + system_.outputs.size());
  gpu::Buffer<Count> report_{words_.size()};
};

}  // namespace

std::unique_ptr<Backend> make_gpu_backend(const System& system) { return std::make_unique<GpuBackend>(system); }

}  // namespace rotor::membrane::spiking
