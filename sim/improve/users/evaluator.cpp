#include "sim/improve/users/evaluator.hpp"

#include <algorithm>

#include "sim/check/faults/trials.hpp"
#include "sim/check/live/accesses.hpp"
#include "sim/check/run/emulation.hpp"
#include "sim/improve/evaluation/gpu_lock.hpp"
#include "sim/improve/saved_kernel.hpp"
#include "support/deadline.hpp"
#include "support/sampler.hpp"

namespace rotor::improve {
namespace {
using check::BlockShape;

constexpr std::size_t max_builds_kept = 2000;
constexpr double max_seconds_to_judge = 10;
constexpr int counted_size = 128;

BlockShape block_of(const KernelSource& source) { return {source.launch.block_width, source.launch.block_height}; }
std::string key_of(const KernelSource& source) { return name_of(block_of(source)) + source.text; }

// Without what changes when a line merely moves.
std::size_t hash_of(const check::Version& version, BlockShape block) {
  std::string code = name_of(block);
  for (const std::string_view line : lines_of(version.program->compilation.ptx)) {
    if (const std::string_view text = trimmed(line); !text.starts_with(".loc\t") && !text.starts_with(".file"))
      code += text;
  }
  return std::hash<std::string>()(code);
}

Verdict judged(const std::vector<check::Finding>& findings) {
  // In the order of check::Verdict.
  constexpr std::array outcomes{Outcome::right, Outcome::wrong, Outcome::crashed, Outcome::uncompiled,
                                Outcome::timed_out};
  const Outcome outcome = outcomes.at(static_cast<int>(check::verdict_of(findings)));
  return {outcome, outcome == Outcome::right ? "" : findings.front().message};
}

}  // namespace

UsersEvaluator::UsersEvaluator(UsersVersion original, KernelSource as_written, const Plan& plan, bool on_gpu,
                               Control& control)
    : original_(std::move(original)),
      as_written_(std::move(as_written)),
      n_(plan.n),
      on_gpu_(on_gpu),
      control_(control),
      team_(plan.compilers),
      timer_(control.stop_token()) {}

// Guessing again would forgive a mutant that stops filling its ghost cells.
check::Version UsersEvaluator::compile(const KernelSource& source) const {
  check::Version version = original_.version;
  check::SourceFile file{version.program->source.path, source.text};
  check::Compilation compilation = check::compile(file, original_.options, control_.stop_token());
  if (!compilation.errors.empty()) refuse("{}", compilation.errors.front().message);
  version.program = std::make_shared<const check::Program>(std::move(file), std::move(compilation), original_.options);
  for (check::Launch& launch : version.launches) {
    const auto same = std::ranges::find(version.program->kernels, launch.kernel->symbol, &check::UserKernel::symbol);
    if (same == version.program->kernels.end()) refuse("{} can no longer be emulated", launch.kernel->name);
    launch.kernel = &*same;
  }
  return version;
}

UsersEvaluator::Build UsersEvaluator::build(const KernelSource& source) const try {
  const check::Version version = compile(source);
  const BlockShape block = block_of(source);
  const Deadline deadline(max_seconds_to_judge, control_.stop_token());
  // Also with the shapes that it had to be right with, or edits that suit one shape would take over.
  std::vector<check::Trial> trials = check::quick_trials(block);
  for (const BlockShape other : version.blocks) trials.push_back(check::quick_trials(other).front());
  Build built{
      {judged(run_trials(version, trials, check::Until::first_fault, deadline.token())), 0, hash_of(version, block)}};
  if (!built.fitness.verdict.right()) return built;
  if (on_gpu_) {
    built.candidate = candidate_for(version, machine_code(*version.program, deadline.token()), block, n_);
  } else {
    const cardiac::AccessCounts counts = count_accesses(version, block, counted_size, deadline.token());
    built.fitness.rate = 1 / counts.per_update(counts.total.instructions * emulator::warp_size);
  }
  return built;
} catch (const check::Stopped&) {
  return {{{Outcome::timed_out, "the emulator took too long"}}};
} catch (const std::runtime_error& error) {
  return {{{Outcome::uncompiled, error.what()}}};
}

std::vector<UsersEvaluator::Build*> UsersEvaluator::builds_of(std::span<const KernelSource> sources) {
  if (builds_.size() > max_builds_kept) builds_.clear();
  std::vector<Build*> all;
  std::vector<std::size_t> fresh;
  for (const KernelSource& source : sources) {
    const auto [entry, is_new] = builds_.try_emplace(key_of(source));
    if (is_new) fresh.push_back(all.size());
    entry->second.fitness.repeat = true;
    all.push_back(&entry->second);
  }
  team_.for_each(static_cast<int>(fresh.size()), [&](int index, int /*member*/) {
    control_.wait_if_paused();
    *all[fresh[index]] = build(sources[fresh[index]]);
  });
  control_.wait_if_paused();
  for (const std::size_t index : fresh) {
    Fitness& fitness = all[index]->fitness;
    fitness.repeat = fitness.code != 0 && !codes_seen_.insert(fitness.code).second;
  }
  return all;
}

Evaluation UsersEvaluator::evaluate(std::span<const KernelSource> sources, Effort effort) {
  std::vector<KernelSource> all(sources.begin(), sources.end());
  all.push_back(as_written_);
  const std::vector<Build*> builds = builds_of(all);
  std::vector<std::size_t> codes;
  std::vector<check::GpuCandidate> candidates;
  for (const Build* each : builds) {
    if (!on_gpu_ || !each->fitness.verdict.right() || std::ranges::count(codes, each->fitness.code) != 0) continue;
    codes.push_back(each->fitness.code);
    candidates.push_back(each->candidate);
  }
  std::vector<check::GpuTiming> timings;
  for (int pauses = -1; on_gpu_ && std::exchange(pauses, control_.pauses()) != control_.pauses();) try {
      control_.wait_if_paused();
      const GpuLock turn(saved_kernel_folder(), control_);
      // Samples of one length, so that a window which shares the card disturbs both kinds alike.
      timings = timer_.time(candidates, {effort == Effort::careful ? 25 : 5, 0.002});
    } catch (const check::Stopped&) {
      throw Cancelled();
    }

  Evaluation evaluation;
  for (const Build* each : builds) {
    Fitness& fitness = evaluation.results.emplace_back(each->fitness);
    if (!on_gpu_ || !fitness.verdict.right()) continue;
    const check::GpuTiming& timing = timings.at(std::ranges::find(codes, fitness.code) - codes.begin());
    fitness.rate = timing.cells_per_second;
    if (!timing.failure.empty()) fitness.verdict = {timing.differs ? Outcome::wrong : Outcome::crashed, timing.failure};
  }
  evaluation.v4 = evaluation.results.back().rate;
  evaluation.results.pop_back();
  return evaluation;
}

Verdict UsersEvaluator::validate(const KernelSource& source) try {
  check::Version version = compile(source);
  if (std::ranges::count(version.blocks, block_of(source)) == 0) version.blocks.push_back(block_of(source));
  const std::vector<check::Trial> trials = trials_for(version, original_.options.sizes);
  if (Verdict verdict = judged(run_trials(version, trials, check::Until::first_fault, control_.stop_token()));
      !verdict.right())
    return verdict;

  const auto right_versions = [&](const check::SourceFile& file) {
    return std::ranges::count_if(check_source(file, original_.options, team_.size(), control_.stop_token()).results,
                                 &check::Result::right);
  };
  if (right_versions(version.program->source) >= right_versions(original_.version.program->source)) return {};
  return {Outcome::wrong, "it spoils another version of the file"};
} catch (const check::Stopped&) {
  throw Cancelled();
}

WholeProgram UsersEvaluator::time_whole_program(const KernelSource& winner) try {
  constexpr int rounds = 3;
  const std::vector<Build*> builds = builds_of(std::array{as_written_, winner});
  std::vector<double> other;
  std::vector<std::function<double()>> runs;
  runs.reserve(builds.size());
  for (const Build* each : builds) {
    runs.emplace_back([&, each] {
      const check::WholeRun run = timer_.run_whole_program(each->candidate);
      other.push_back(run.other_seconds);
      return run.stepping_seconds;
    });
  }
  const GpuLock turn(saved_kernel_folder(), control_);
  const std::vector<Timing> steps = sample_in_turns(runs, {.count = rounds, .seconds = 10});
  return {timing_of(other).median, steps[0].median, steps[1].median};
} catch (const check::Stopped&) {
  throw Cancelled();
}

}  // namespace rotor::improve
