#pragma once

#include "sim/improve/evaluation/evaluator.hpp"
#include "sim/improve/genetics/breeder.hpp"
#include "sim/improve/record.hpp"

namespace rotor::improve {

// The fastest right genomes so far, no two with the same machine code, and the children they breed.
class Population {
 public:
  struct Member {
    Genome genome;
    Fitness fitness;
  };

  Population(const Plan& plan, const Subject& subject);

  // Evaluates a generation of children beside the survivors, whom one lucky timing therefore cannot keep alive.
  Generation advance(FitnessEvaluator& evaluator);
  // Fastest first.
  std::span<const Member> survivors() const { return survivors_; }

 private:
  Birth breed();
  const Genome& pick_parent();
  void select(std::vector<Member> members);

  Plan plan_;
  const Subject& subject_;
  Breeder breeder_;
  std::vector<Member> survivors_;
  Tally tally_;
};

}  // namespace rotor::improve
