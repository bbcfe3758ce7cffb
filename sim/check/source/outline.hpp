#pragma once

#include <optional>
#include <string>

#include "sim/cardiac/kernels/block_shape.hpp"
#include "sim/check/source/tokens.hpp"

// What PTX does not tell: the names of a kernel's parameters, and how the host code launches it.
namespace rotor::check {

struct Parameter {
  std::string name;  // "#3" if it has none
  int pointer_depth = 0;
};

struct KernelDefinition {
  std::string name;
  int line = 0;
  bool is_template = false;
  std::vector<Parameter> parameters;
};

struct HostLaunch {
  std::string kernel;
  bool one_block = false;
  std::optional<cardiac::BlockShape> block;  // if the compiler knows it
};

// Both in the order of the source.
struct Outline {
  std::vector<KernelDefinition> kernels;
  std::vector<HostLaunch> launches;
};

// From the preprocessed source.
Outline outline_of(Tokens tokens);

}  // namespace rotor::check
