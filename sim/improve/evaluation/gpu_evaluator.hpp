#pragma once

#include <random>
#include <unordered_map>

#include "sim/improve/evaluation/compilers.hpp"
#include "sim/improve/evaluation/evaluator.hpp"
#include "sim/improve/evaluation/program.hpp"
#include "sim/improve/evaluation/runner.hpp"

namespace rotor::improve {

// Compiles sources and tries them on the GPU, all in other processes.
class GpuEvaluator final : public FitnessEvaluator {
 public:
  struct Options {
    cardiac::Precision precision;
    int capability;
    int n;
    int compilers;
    std::uint64_t seed;
    std::filesystem::path lock_folder;
  };

  GpuEvaluator(const Options& options, Control& control);

  Evaluation evaluate(std::span<const KernelSource> sources, Effort effort) override;
  Verdict validate(const KernelSource& source) override;

 private:
  struct Build {
    Verdict verdict;
    Binary binary;
  };

  // Afterwards builds_ has each of them.
  void build(std::span<const KernelSource> sources);
  void build_form(std::span<const KernelSource> sources, Form form);
  Verdict check(const Binary& binary, std::vector<TestCase> tests);
  Verdict time(std::vector<Binary> binaries, Effort effort, Rates& rates);
  double deadline_for(double cell_updates) const;

  Options options_;
  Compilers compilers_;
  Runner runner_;
  std::mt19937_64 field_seeds_;
  double v4_rate_ = 1e9;                           // until it is measured
  std::unordered_map<std::string, Build> builds_;  // by program
  std::unordered_map<std::size_t, Verdict> verdicts_by_code_;
};

}  // namespace rotor::improve
