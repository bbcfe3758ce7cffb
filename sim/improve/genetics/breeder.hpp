#pragma once

#include <cstdint>
#include <random>

#include "sim/improve/genetics/subject.hpp"

namespace rotor::improve {

// The genetic operators. The same seed and calls give the same genomes, and the subject admits each of them.
class Breeder {
 public:
  Breeder(Subject subject, std::uint64_t seed, bool edits_lines)
      : subject_(std::move(subject)), random_(seed), edits_lines_(edits_lines) {}

  // One change: a switch flipped, an integer moved, or a patch appended.
  Genome mutate(const Genome& parent);
  // Uniform on the switches. On the patches, a stretch of the mother's gives way to a stretch of the father's.
  Genome cross(const Genome& mother, const Genome& father);
  // Any admitted switches, all equally likely, and a few patches or none.
  Genome draw();

  bool chance(double probability) { return static_cast<double>(random_() >> 11) * 0x1p-53 < probability; }
  // The standard distributions differ between libraries, and a seed should not.
  int below(std::size_t count) { return static_cast<int>(random_() % count); }

 private:
  bool changes_a_line();
  Patch draw_patch();
  int moved(const Switch& which, int value);

  Subject subject_;
  std::mt19937_64 random_;
  bool edits_lines_;
};

}  // namespace rotor::improve
