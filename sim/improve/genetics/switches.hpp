#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "sim/cardiac/tissue/precision.hpp"
#include "sim/improve/evaluation/program.hpp"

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
Switches switches_from(const std::map<std::string, double>& stored);

Geometry geometry_of(const Switches& switches, cardiac::Precision precision);
// A body with its switches, and the sizes that follow from them, defined before it.
KernelSource source_of(const Switches& switches, const std::string& body, cardiac::Precision precision);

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
