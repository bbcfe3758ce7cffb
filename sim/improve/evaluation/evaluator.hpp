#pragma once

#include "sim/improve/evaluation/program.hpp"
#include "sim/improve/evaluation/verdict.hpp"

namespace rotor::improve {

struct Fitness {
  Verdict verdict;
  double rate = 0;       // cell updates a second, if it is right
  std::size_t code = 0;  // a hash of its machine code and launch
  bool repeat = false;   // that code had been checked before
};

struct Evaluation {
  std::vector<Fitness> results;
  double v4 = 0;  // only a careful evaluation times these
  double v5 = 0;
};

enum class Effort { quick, careful };

// Says of source text whether it is right, and how fast.
class FitnessEvaluator {
 public:
  virtual ~FitnessEvaluator() = default;
  // Correctness first. Those that are right are then timed side by side.
  virtual Evaluation evaluate(std::span<const KernelSource> sources, Effort effort) = 0;
  // On sizes, fields and scars that evaluate never uses.
  virtual Verdict validate(const KernelSource& source) = 0;
};

}  // namespace rotor::improve
