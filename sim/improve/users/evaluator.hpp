#pragma once

#include <unordered_map>

#include "sim/check/gpu/gpu_timer.hpp"
#include "sim/improve/evaluation/control.hpp"
#include "sim/improve/evaluation/evaluator.hpp"
#include "sim/improve/record.hpp"
#include "support/thread_team.hpp"

namespace rotor::improve {

// A version of a user's file that has passed the check.
struct UsersVersion {
  check::Version version;
  check::Options options;  // that it was checked with
};

// Judges edited copies of a user's file as `rotor check` does, but holds each to what was assumed of the original.
// Those that are right are timed on the GPU or, without one, have their instructions counted.
class UsersEvaluator final : public FitnessEvaluator {
 public:
  UsersEvaluator(UsersVersion original, KernelSource as_written, const Plan& plan, bool on_gpu, Control& control);

  Evaluation evaluate(std::span<const KernelSource> sources, Effort effort) override;
  // The whole check, for this version and for the others of the file, which may share a kernel with it.
  Verdict validate(const KernelSource& source) override;
  // Needs the GPU.
  WholeProgram time_whole_program(const KernelSource& winner);

 private:
  struct Build {
    Fitness fitness;  // with a rate only if it was counted
    check::GpuCandidate candidate;
  };

  // Throws InputError if it does not compile.
  check::Version compile(const KernelSource& source) const;
  Build build(const KernelSource& source) const;
  std::vector<Build*> builds_of(std::span<const KernelSource> sources);

  UsersVersion original_;
  KernelSource as_written_;
  int n_;
  bool on_gpu_;
  Control& control_;
  ThreadTeam team_;
  check::GpuTimer timer_;
  std::unordered_map<std::string, Build> builds_;  // by shape and text
  std::set<std::size_t> codes_seen_;
};

}  // namespace rotor::improve
