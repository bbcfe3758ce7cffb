#pragma once

#include <random>
#include <unordered_map>

#include "sim/improve/judge.hpp"
#include "sim/improve/trial/compilers.hpp"
#include "sim/improve/trial/runner.hpp"

namespace rotor::improve {

// Compiles genomes and tries them on the GPU, all in other processes.
class GpuJudge final : public Judge {
 public:
  struct Options {
    Target target;
    int n;
    int compilers;
    std::uint64_t seed;
    std::filesystem::path lock_folder;
  };

  GpuJudge(const Options& options, Control& control);

  Weighing weigh(std::span<const Genome> genomes, Care care) override;
  Finding validate(const Genome& genome) override;

  // The sizes of validate for a search at n.
  static std::vector<int> validation_sizes(int n);

 private:
  std::vector<std::shared_ptr<const Compiled>> compile(std::span<const Genome> genomes);
  Finding check(const Binary& binary, std::vector<Exercise> exercises, double slack = 1);
  Finding time(std::vector<Binary> binaries, Care care, Rates& rates);
  double deadline_for(double cell_updates) const;

  Options options_;
  Compilers compilers_;
  Runner runner_;
  std::mt19937_64 field_seeds_;
  double v4_rate_ = 1e9;  // until it is measured
  std::unordered_map<std::string, std::shared_ptr<const Compiled>> compiled_by_program_;
  std::unordered_map<std::size_t, Finding> findings_by_code_;
};

}  // namespace rotor::improve
