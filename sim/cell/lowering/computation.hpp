#pragma once

#include <map>
#include <string>

#include "sim/cell/model.hpp"

// What is computed for one cell, in a form that suits any processor and knows nothing of the grid.
namespace rotor::cell {

// Its varying nodes use no `exp`, and divide only 1.
struct Computation {
  Graph graph;
  std::vector<NodeId> outputs;
  std::vector<NodeId> order;            // the operations that vary, each after its operands
  std::vector<NodeId> uniforms;         // what those and the outputs read that does not vary
  std::map<NodeId, std::string> names;  // of the variable that a node is, but for a uniform factor and term

  bool reads(Op leaf) const;
  // In the order of `uniforms`.
  std::vector<double> uniform_values(std::span<const double> constants, double dt) const;
};

// Its outputs are the states one step later. The potential's starts from `diffused`. Unless paced, `pace` is 0.
Computation cell_update(const Model& model, bool paced);
Computation variable_computation(const Model& model, const Variable& variable, bool paced);

}  // namespace rotor::cell
