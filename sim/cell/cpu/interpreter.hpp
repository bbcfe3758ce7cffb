#pragma once

#include "sim/cell/cpu/bytecode.hpp"

namespace rotor::cell {

// Loops over one block of cells, in the widest instructions that this processor has. Arrays need no alignment.
template <class Real>
struct BlockKernels {
  int cells;  // in a block
  void (*run)(std::span<const Instruction> instructions, Real* const* slots, const Real* uniforms);
  // A step of five-point diffusion. `sides` counts a cell's healthy neighbours, and is null if all four are.
  void (*diffuse)(const Real* potential, std::ptrdiff_t pitch, const Real* sides, Real alpha, Real* diffused);
  // Sets the potential to 0 where `sides` is negative.
  void (*clear_scar)(const Real* sides, Real* potential);
};

BlockKernels<float> block_kernels(float);
BlockKernels<double> block_kernels(double);

}  // namespace rotor::cell
