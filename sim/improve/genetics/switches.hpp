#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "sim/cardiac/kernels/setup.hpp"

namespace rotor::improve {

// A constant of the kernel that the search may move.
struct Switch {
  const char* name;  // as the source spells it
  const char* title;
  int start;                       // what v4 has
  std::vector<int> values;         // ascending
  std::vector<std::string> words;  // for the values, if they are not quantities

  std::string show(int value) const { return words.empty() ? std::to_string(value) : words.at(value); }
};

std::span<const Switch> switch_table();

// Each switch's value, by its name.
using Switches = std::map<std::string, int>;
Switches starting_switches();
// Throws InputError for an unknown or missing switch, or a value that it cannot take.
void check_switches(const Switches& switches);

// What a launch looks like, for some switches.
struct Geometry {
  Geometry() = default;
  Geometry(const Switches& switches, cardiac::Precision precision);

  int threads() const { return block_width * block_height; }
  int kept_width() const { return width - 2 * halo_x; }
  int kept_height() const { return height - 2 * halo_y; }

  int block_width = 0, block_height = 0;
  int width = 0, height = 0;  // in cells, with the halo
  int halo_x = 0, halo_y = 0;
  int vector = 1;  // cells in a load
  int steps = 1;
  int shared_bytes = 0;
};

// What a kernel is evolved for.
struct Target {
  cardiac::Precision precision = cardiac::Precision::f32;
  int capability = 75;
  int shared_bytes = 48 * 1024;
  int threads_per_multiprocessor = 1024;

  static Target this_gpu(cardiac::Precision precision);
  // Whether such a kernel can be launched, keeps a quarter of its tile, and has registers for its cells.
  bool admits(const Switches& switches) const;
};

}  // namespace rotor::improve
