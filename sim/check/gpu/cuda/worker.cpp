#include "sim/cardiac/measure/benchmark.hpp"
#include "sim/check/faults/mismatch.hpp"
#include "sim/check/gpu/cuda/gpu_steps.hpp"
#include "sim/check/gpu/protocol.hpp"
#include "sim/gpu/device.hpp"
#include "support/sampler.hpp"

namespace rotor::check {
namespace {
using cardiac::gpu_backend;

constexpr int steps_compared = 2;

// The fields for one size and precision. A search asks for the same ones again and again.
struct Bench {
  explicit Bench(const StepPlan& plan)
      : random(Arrays::random(plan.n, plan.precision, 1)),
        expected(serial_steps(random, cardiac::Scheme({}, 1.0 / plan.n), steps_compared)),
        spiral(Arrays::of(cardiac::turning_spiral().tissue.converted(plan.n, plan.precision, cardiac::host_backend()),
                          plan.precision)),
        result(plan.n, plan.precision),
        on_gpu(plan.n, plan.precision) {}

  Arrays random, expected, spiral, result;
  GpuArrays on_gpu;
};

Bench& bench_for(const StepPlan& plan) {
  static std::unique_ptr<Bench> bench;
  if (!bench || bench->random.n() != plan.n || bench->random.precision() != plan.precision) {
    bench.reset();
    bench = std::make_unique<Bench>(plan);
  }
  return *bench;
}

GpuTiming compare_with_serial(const LoadedProgram& program, const GpuCandidate& candidate, Bench& bench) try {
  bench.on_gpu.upload(bench.random);
  program.take_steps(candidate.plan, bench.on_gpu, steps_compared);
  bench.on_gpu.download(bench.result);
  const Difference difference = difference_between(bench.result, bench.expected, steps_compared * candidate.tolerance);
  if (!difference) return {};
  return {0,
          fmt::format("{} cells differ from serial by up to {:.2g}, from {} on", difference.cells.size(),
                      difference.largest, describe(difference.in_e ? "E" : "R", difference.cells[0])),
          true};
} catch (const gpu::Error& error) {
  gpu_backend().wait();  // throws if the fault has spoiled the context, and not merely refused a launch
  return {0, error.what()};
}

std::vector<GpuTiming> time_in_turns(const std::vector<GpuCandidate>& candidates, TimingEffort effort) {
  Bench& bench = bench_for(candidates.at(0).plan);
  std::vector<LoadedProgram> programs;
  std::vector<GpuTiming> timings;
  timings.reserve(candidates.size());
  for (const GpuCandidate& candidate : candidates)
    timings.push_back(compare_with_serial(programs.emplace_back(candidate.code), candidate, bench));

  bench.on_gpu.upload(bench.spiral);
  std::vector<std::function<double()>> samplers;
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    if (!timings[i].failure.empty()) continue;
    const auto seconds_for = [&, i](int steps) {
      return gpu_backend().seconds_of([&] { programs[i].take_steps(candidates[i].plan, bench.on_gpu, steps); });
    };
    samplers.emplace_back(
        [seconds_for, steps = warm_up(seconds_for, effort.sample_seconds)] { return seconds_for(steps) / steps; });
  }
  const std::vector<Timing> sampled = sample_in_turns(samplers, {.count = effort.samples});
  auto next = sampled.begin();
  for (GpuTiming& timing : timings) {
    if (timing.failure.empty()) timing.cells_per_second = std::pow(bench.on_gpu.n(), 2) / next++->median;
  }
  return timings;
}

// What cardiacsim does from start to end. Returns the seconds of its steps.
double run_whole_program(const GpuCandidate& candidate, int steps) {
  const int n = candidate.plan.n;
  Arrays arrays(n, candidate.plan.precision);
  for_each_tissue_cell(n, [&](Cell cell) {
    arrays.set(Quantity::e_prev, cell, cell.column > n / 2 ? 1 : 0);
    arrays.set(Quantity::r, cell, cell.row > n / 2 ? 1 : 0);
  });
  const LoadedProgram program(candidate.code);
  GpuArrays on_gpu(n, arrays.precision());
  on_gpu.upload(arrays);
  const double seconds = gpu_backend().seconds_of([&] { program.take_steps(candidate.plan, on_gpu, steps); });
  on_gpu.download(arrays);
  double squares = 0;
  for_each_tissue_cell(n, [&](Cell cell) { squares += std::pow(arrays.at(Quantity::e_prev, cell), 2); });
  if (!std::isfinite(squares)) throw std::runtime_error("the field is no longer finite");
  return seconds;
}

}  // namespace

void serve_gpu_requests() {
  answer_messages([](const Message& request) -> Message {
    gpu::require_device("timing a kernel");
    const std::vector<GpuCandidate> candidates = request.at("candidates");
    if (request.contains("steps")) return run_whole_program(candidates.at(0), request["steps"]);
    return time_in_turns(candidates, request.at("effort"));
  });
}

}  // namespace rotor::check
