#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "sim/improve/evaluation/verdict.hpp"
#include "sim/improve/genetics/genome.hpp"

// What a search did, in terms that do not depend on this version's grammar. Rates are cell updates a second.
namespace rotor::improve {

enum class Method { genetic, switches, random };
const char* name_of(Method method);
Method parse_method(std::string_view name);

struct Plan {
  int n = 2048;
  cardiac::Precision precision = cardiac::Precision::f32;
  Method method = Method::genetic;
  std::uint64_t seed = 1;
  double seconds = 120;
  int population = 32;  // the children of a generation
  int compilers = 1;

  static constexpr int min_n = 64, max_n = 8192, max_seconds = 3600;
  static constexpr int min_population = 4, max_population = 256, max_compilers = 256;
  // Throws InputError, naming what is out of range.
  void check() const;
};

struct Tally {
  int right = 0, uncompiled = 0, wrong = 0, crashed = 0, timed_out = 0;
  int repeats = 0;  // of any outcome: their machine code had been seen before

  void count(Outcome outcome, bool repeat);
  int total() const { return right + uncompiled + wrong + crashed + timed_out; }
};

struct Variant {
  Switches switches;
  std::vector<Edit> edits;
  double rate = 0;
};

// How one child came about, and how it fared.
struct Birth {
  Genome mother;
  std::optional<Genome> father;  // if it is a crossover
  Genome child;
  Verdict verdict;
  double rate = 0;
};

struct Generation {
  double seconds = 0;         // at its end
  std::vector<double> rates;  // of its children that were right
  Tally tally;                // since the start
  Variant best;               // so far
  // Examples, which a file does not keep.
  std::optional<Birth> mutation, crossover;
};

// Its rates were taken side by side.
struct Winner {
  Variant variant;
  double v4 = 0, v5 = 0;
  int changes_dropped = 0;        // by minimising
  double rate_without_edits = 0;  // the same switches on the unedited source
};

// A run of cardiacsim to t = 100, in seconds.
struct WholeProgram {
  double other;  // all but the steps
  double steps_before, steps_after;

  double gain() const { return (other + steps_before) / (other + steps_after); }
};

// What a search on a user's kernel adds. Its v4 is then the kernel as it was written, and it has no v5. Without a card,
// a rate is the cell updates for an instruction of a thread.
struct UsersKernel {
  std::string file;
  std::string entry;
  std::shared_ptr<const Grammar> grammar;
  Switches switches;  // at the start; none if the block's shape stays as it is
  std::string block;
  double tolerance = 0;
  std::optional<WholeProgram> whole_program;
};

struct Record {
  Plan plan;
  std::string card;
  std::string subject;  // the source that the edits apply to
  double v4 = 0, v5 = 0;
  std::vector<Generation> generations;
  std::vector<std::string> rejections;  // why finalists failed validation
  std::optional<Winner> winner;
  std::optional<UsersKernel> users;  // no file holds such a search
};

}  // namespace rotor::improve
