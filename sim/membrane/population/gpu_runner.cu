#include "sim/gpu/stream.hpp"
#include "sim/membrane/population/batch.hpp"
#include "sim/membrane/upload.cuh"
#include "support/stopwatch.hpp"

namespace rotor::membrane::population {
namespace {

constexpr unsigned block_size = 64;

__global__ void advance_kernel(Job job, std::int64_t first_run, std::uint32_t runs, std::int64_t first_step,
                               std::int64_t last_step, std::uint64_t* memory, RunState* states, double* records) {
  const std::uint32_t index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index >= runs) return;
  advance_run(job, first_run + index, first_step, last_step, memory_of_lane(memory, job.tables.words(), index),
              states[index], records + index * job.schedule.record_size());
}

// A thread for each run. The threads of a warp read the same rule at the same time, and neighbouring counts.
class GpuRunner final : public BatchRunner {
 public:
  GpuRunner(const System& system, const Schedule& schedule, const std::vector<std::uint32_t>& series_of_slot,
            std::size_t capacity)
      : charges_(uploaded(system.charges, stream_)),
        counts_(uploaded(system.counts, stream_)),
        first_block_(uploaded(system.first_block, stream_)),
        blocks_(uploaded(system.blocks, stream_)),
        reactants_(uploaded(system.reactants, stream_)),
        rules_(uploaded(system.rules, stream_)),
        products_(uploaded(system.products, stream_)),
        series_of_slot_(uploaded(series_of_slot, stream_)),
        job_{tables_of(system), schedule, series_of_slot_.data()},
        memory_(capacity * job_.tables.words()),
        states_(capacity),
        records_(capacity * schedule.record_size() + 1) {
    job_.tables.charges = charges_.data();
    job_.tables.counts = counts_.data();
    job_.tables.first_block = first_block_.data();
    job_.tables.blocks = blocks_.data();
    job_.tables.reactants = reactants_.data();
    job_.tables.rules = rules_.data();
    job_.tables.products = products_.data();
  }

  std::size_t capacity() const override { return states_.size(); }
  std::size_t bytes() const override { return memory_.bytes() + states_.bytes() + records_.bytes(); }

  void run(std::int64_t first_run, std::span<RunState> states, std::span<double> records,
           const std::function<void()>& check) override {
    // Short launches can be cancelled, and leave the card free to draw the window.
    constexpr double launch_seconds = 0.01;
    const auto runs = static_cast<std::uint32_t>(states.size());
    for (std::int64_t first = 0, length = 2; first <= job_.schedule.steps;) {
      check();
      const Stopwatch clock;
      const std::int64_t last = std::min(first + length - 1, job_.schedule.steps);
      advance_kernel<<<(runs + block_size - 1) / block_size, block_size, 0, stream_>>>(
          job_, first_run, runs, first, last, memory_.data(), states_.data(), records_.data());
      ROTOR_CUDA(cudaGetLastError());
      stream_.wait();
      first = last + 1;
      if (clock.seconds() < launch_seconds) length *= 2;
    }
    states_.download(states, stream_);
    if (!records.empty()) records_.download(records, stream_);
  }

 private:
  gpu::Stream stream_;
  gpu::Buffer<Charge> charges_;
  gpu::Buffer<Count> counts_;
  gpu::Buffer<std::uint32_t> first_block_;
  gpu::Buffer<Block> blocks_;
  gpu::Buffer<Reactant> reactants_;
  gpu::Buffer<Rule> rules_;
  gpu::Buffer<Product> products_;
  gpu::Buffer<std::uint32_t> series_of_slot_;
  Job job_;
  gpu::Buffer<std::uint64_t> memory_;
  gpu::Buffer<RunState> states_;
  gpu::Buffer<double> records_;
};

}  // namespace

std::unique_ptr<BatchRunner> make_gpu_runner(const System& system, const Schedule& schedule,
                                             const std::vector<std::uint32_t>& series_of_slot, std::size_t runs,
                                             std::size_t memory) {
  const std::size_t bytes_per_run = 8 * (tables_of(system).words() + schedule.record_size()) + sizeof(RunState);
  const std::size_t warps = std::min((runs + warp_lanes - 1) / warp_lanes, memory / bytes_per_run / warp_lanes);
  if (warps == 0) throw LimitReached("32 runs of this model do not fit in the memory allowed on the GPU");
  return std::make_unique<GpuRunner>(system, schedule, series_of_slot, warps * warp_lanes);
}

}  // namespace rotor::membrane::population
