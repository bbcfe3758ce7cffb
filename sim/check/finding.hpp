#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sim/cardiac/kernels/block_shape.hpp"
#include "sim/emulator/dim3.hpp"

namespace rotor::check {

using cardiac::BlockShape;

enum class Verdict { right, wrong, unsafe, uncompiled, timed_out };
const char* name_of(Verdict verdict);

// As cardiacsim numbers them: the tissue is 1 to n, and the ghost cells are 0 and n + 1.
struct Cell {
  int row = 0;
  int column = 0;

  bool operator==(const Cell&) const = default;
};

// One thread at one line of one of a step's launches.
struct Site {
  int launch = 0;
  int line = 0;
  emulator::Index3 block;
  emulator::Index3 thread;
};

// A run in which a finding shows.
struct Witness {
  int n = 0;
  BlockShape block;
  Site site;
  std::string array;
  std::optional<Cell> cell;
  std::optional<std::uint64_t> address;  // in the emulator, of the access
  std::vector<Cell> spoiled;             // the cells of the result that are wrong, or that depend on the fault
};

struct Finding {
  enum class Kind {
    mismatch,
    out_of_bounds,
    race,
    uninitialised,
    misaligned,
    assertion,
    deadlock,
    timeout,
    crash,
    compile_error,
    unbound,
    note  // harmless
  };

  Kind kind;
  std::string file;
  int line = 0;  // 0 if it has none
  std::string message;
  std::optional<Witness> witness;

  bool is_fault() const { return kind != Kind::note; }
};

const char* name_of(Finding::Kind kind);
// That of the gravest finding.
Verdict verdict_of(const std::vector<Finding>& findings);

// "thread (3, 0) of block (1, 0)"
std::string describe(const Site& site);
// "E_prev[33][0]"
std::string describe(std::string_view array, Cell cell);
// "a, b and c"
std::string listed(const std::vector<std::string>& items, std::string_view last_word = "and");
std::string listed(const std::vector<int>& numbers, std::string_view last_word = "and");

}  // namespace rotor::check
