#include "sim/check/gpu/gpu_timer.hpp"

#include "sim/check/faults/trials.hpp"
#include "sim/check/gpu/protocol.hpp"
#include "sim/check/limits.hpp"
#include "sim/check/run/emulation.hpp"
#include "sim/gpu/device.hpp"
#include "support/stopwatch.hpp"

namespace rotor::check {
namespace {

const std::string no_answer = fmt::format("the GPU gave no answer in {} s", max_gpu_seconds);

// Throws std::runtime_error if the worker fails.
Message ask(WorkerProcess& worker, const Message& request, const std::stop_token& stop) {
  const auto [status, reply] = worker.ask(request, max_gpu_seconds, stop);
  if (stop.stop_requested()) throw Stopped();
  if (reply.contains("result")) return reply["result"];
  if (status == WorkerProcess::Status::timed_out) throw std::runtime_error(no_answer);
  throw std::runtime_error(reply.contains("error") ? reply["error"].get<std::string>() : "the worker died");
}

std::unique_ptr<WorkerProcess> start_worker() {
  return std::make_unique<WorkerProcess>(std::vector<std::string>{worker_program(), worker_command_name});
}

// A card that is full, or that has too few registers for the block, says nothing about the kernel.
Finding::Kind kind_of(const GpuTiming& timing) {
  if (timing.differs) return Finding::Kind::mismatch;
  if (timing.failure == no_answer) return Finding::Kind::timeout;
  const bool faulted =
      timing.failure.find("illegal") != std::string::npos || timing.failure.find("misaligned") != std::string::npos;
  return faulted ? Finding::Kind::crash : Finding::Kind::note;
}

}  // namespace

BlockShape block_to_time(const Version& version) {
  return version.any_block && allows(version, BlockShape{}) ? BlockShape{} : version.block();
}

GpuCandidate candidate_for(const Version& version, std::vector<std::uint8_t> code, BlockShape block, int n) {
  require_safe(version, block, n);
  return {std::move(code), plan_step(version, block, n, cardiac::Scheme({}, 1.0 / n)), version.tolerance()};
}

std::vector<std::uint8_t> machine_code(const Program& program, const std::stop_token& stop) {
  return machine_code(program.compilation.ptx, gpu::device().capability, stop);
}

GpuTimer::GpuTimer(std::stop_token stop) : stop_(std::move(stop)) {}
GpuTimer::~GpuTimer() = default;

std::vector<GpuTiming> GpuTimer::time(const std::vector<GpuCandidate>& candidates, TimingEffort effort) {
  if (candidates.empty()) return {};
  try {
    if (!worker_) worker_ = start_worker();
    return ask(*worker_, {{"candidates", candidates}, {"effort", effort}}, stop_);
  } catch (const std::runtime_error& error) {
    worker_.reset();
    if (candidates.size() == 1) return {{0, error.what()}};
  }
  // Alone, the one that fails can spoil no other's timing.
  std::vector<GpuTiming> timings;
  timings.reserve(candidates.size());
  for (const GpuCandidate& candidate : candidates) timings.push_back(time({candidate}, effort).front());
  return timings;
}

void GpuTimer::time(FileResults& file, int n) {
  std::vector<std::uint8_t> code;
  for (Result& result : file.results) {
    if (!result.right()) continue;
    const Version& version = *result.version;
    const auto add = [&](Finding::Kind kind, const std::string& message) {
      result.findings.insert(result.findings.begin(),
                             {kind, version.main_kernel().code.file, version.main_kernel().line, message});
    };
    try {
      if (code.empty()) code = machine_code(*version.program, stop_);
      const GpuTiming timing = time({candidate_for(version, code, block_to_time(version), n)}).front();
      if (timing.failure.empty()) {
        result.cells_per_second = timing.cells_per_second;
      } else {
        add(kind_of(timing), fmt::format("It was not timed. On the GPU at n = {}: {}.", n, timing.failure));
      }
    } catch (const InputError& error) {
      add(Finding::Kind::note, fmt::format("It was not timed: {}.", error.what()));
    }
  }
}

WholeRun GpuTimer::run_whole_program(const GpuCandidate& candidate) {
  constexpr double duration = 100;
  const int steps = static_cast<int>(std::ceil(duration / cardiac::Scheme({}, 1.0 / candidate.plan.n).dt));
  const Stopwatch clock;
  const std::unique_ptr<WorkerProcess> fresh = start_worker();
  const double stepping = ask(*fresh, {{"candidates", std::array{candidate}}, {"steps", steps}}, stop_);
  return {stepping, clock.seconds() - stepping};
}

}  // namespace rotor::check
