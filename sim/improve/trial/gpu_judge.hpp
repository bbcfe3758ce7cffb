#pragma once

#include <random>
#include <unordered_map>

#include "sim/improve/judge.hpp"
#include "sim/improve/program.hpp"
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
  struct Build {
    Finding finding;
    Binary binary;
  };

  std::string program_of(const Genome& genome, Form form = {}) const;
  Binary binary_of(const Genome& genome, gpu::MachineCode code, Form form) const;
  // Afterwards builds_ has each of them.
  void build(std::span<const Genome> genomes);
  void build_form(std::span<const Genome> genomes, Form form);
  Finding check(const Binary& binary, std::vector<Exercise> exercises);
  Finding time(std::vector<Binary> binaries, Care care, Rates& rates);
  double deadline_for(double cell_updates) const;

  Options options_;
  Compilers compilers_;
  Runner runner_;
  std::mt19937_64 field_seeds_;
  double v4_rate_ = 1e9;                           // until it is measured
  std::unordered_map<std::string, Build> builds_;  // by program
  std::unordered_map<std::size_t, Finding> findings_by_code_;
};

}  // namespace rotor::improve
