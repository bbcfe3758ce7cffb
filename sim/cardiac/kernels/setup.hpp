#pragma once

#include <climits>
#include <map>
#include <span>
#include <string>

#include "sim/cardiac/tissue/precision.hpp"

namespace rotor::cardiac {

// A number that a kernel lets its user choose. Kernels that share an option share its
// value.
struct KernelOption {
  enum class Control { none, field, slider, checkbox };  // in the window

  const char* name;  // as a message calls it: "the number of threads"
  double initial, low, high;
  Control control = Control::none;
  const char* label = "";
  const char* help = "";
  std::span<const int> sweep = {};  // the values that the block sweep tries
  bool in_bytes = false;            // of a row, which the window shows as cells
};

// How a tissue is computed, which never changes what is computed by more than rounding.
struct Setup {
  std::string kernel = "auto";
  Precision precision = Precision::f32;
  std::map<std::string, double> options;  // those that are not at their initial values

  template <class Number = int>
  Number get(const KernelOption& option) const {
    const auto found = options.find(option.name);
    return static_cast<Number>(found != options.end() ? found->second : option.initial);
  }
  // Throws InputError for a value out of range.
  Setup with(const KernelOption& option, double value) const;

  bool operator==(const Setup&) const = default;
};

// The two options that shape the pieces which a kernel cuts a tissue into.
struct ShapeOptions {
  const char* title;
  const char* axes;  // of the sweep's heat map
  KernelOption across, down;
  int max_area = INT_MAX;

  std::string name_in(const Setup& setup) const;  // "64x4"
};

}  // namespace rotor::cardiac
