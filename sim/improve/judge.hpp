#pragma once

#include "sim/improve/genetics/genome.hpp"
#include "sim/improve/trial/outcome.hpp"

namespace rotor::improve {

struct Trial {
  Finding finding;
  double rate = 0;       // cell updates a second, if it is right
  std::size_t code = 0;  // a hash of its machine code and launch
  bool repeat = false;   // that code had been checked before
};

struct Weighing {
  std::vector<Trial> trials;
  double v4 = 0;  // only a careful weighing times these
  double v5 = 0;
};

enum class Care { quick, careful };

// What a search asks about its genomes.
class Judge {
 public:
  virtual ~Judge() = default;
  // Correctness first. Those that are right are then timed side by side.
  virtual Weighing weigh(std::span<const Genome> genomes, Care care) = 0;
  // On sizes, fields and scars that weigh never uses.
  virtual Finding validate(const Genome& genome) = 0;
};

}  // namespace rotor::improve
