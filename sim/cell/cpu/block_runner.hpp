#pragma once

#include <algorithm>
#include <memory>

#include "sim/cell/cpu/interpreter.hpp"

namespace rotor::cell {

// A computation with its bytecode, which threads may share.
struct Program {
  Program(Computation given, const Model& model)
      : computation(std::move(given)),
        code(assemble(computation, static_cast<int>(model.states.size()))),
        reads_time(computation.reads(Op::time)) {}

  template <class Real>
  std::vector<Real> uniforms(std::span<const double> constants, double dt) const {
    const std::vector<double> values = computation.uniform_values(constants, dt);
    return {values.begin(), values.end()};
  }

  Computation computation;
  Bytecode code;
  bool reads_time;
};

// Arrays of equal length that start on cache lines, and not all on the same ones of a page.
template <class Real>
class ArraySet {
 public:
  // Keeps the memory if it is enough. What the arrays hold is then left over from before.
  void resize(int arrays, std::ptrdiff_t length) {
    stride_ = (length + line - 1) / line | 1;
    stride_ *= line;
    const std::size_t size = arrays * stride_ + line;
    if (memory_.size() < size) memory_.assign(size, 0);
    void* first = memory_.data();
    std::size_t space = size * sizeof(Real);
    first_ = static_cast<Real*>(std::align(line * sizeof(Real), 0, first, space));
  }

  Real* operator[](int array) const { return first_ + array * stride_; }

 private:
  static constexpr std::ptrdiff_t line = 64 / sizeof(Real);

  std::vector<Real> memory_;
  Real* first_ = nullptr;
  std::ptrdiff_t stride_ = 0;
};

// Runs a program on one block of cells at a time, for one thread. Any stencil can use it: it fills diffused(), points
// the other slots at its own arrays, and calls run().
template <class Real>
class BlockRunner {
 public:
  const BlockKernels<Real> kernels = block_kernels(Real{});

  // Both must outlive the runs.
  void use(const Program& program, std::span<const Real> uniforms) {
    program_ = &program;
    uniforms_ = uniforms.data();
    const Bytecode& code = program.code;
    own_.resize(Bytecode::state_slot(0) + code.temporaries, kernels.cells);
    slots_.resize(code.first_temporary() + code.temporaries);
    for (int i = 0; i < Bytecode::state_slot(0); ++i) slots_[i] = own_[i];
    for (int i = 0; i < code.temporaries; ++i) slots_[code.first_temporary() + i] = own_[Bytecode::state_slot(0) + i];
  }

  Real* diffused() const { return slots_[Bytecode::diffused_slot]; }
  Real*& pace() { return slots_[Bytecode::pace_slot]; }
  Real*& state(int index) { return slots_[Bytecode::state_slot(index)]; }
  Real*& output(int index) { return slots_[program_->code.output_slot(index)]; }
  void set_time(double time) {
    if (program_->reads_time) std::fill_n(slots_[Bytecode::time_slot], kernels.cells, static_cast<Real>(time));
  }

  void run() const { kernels.run(program_->code.instructions, slots_.data(), uniforms_); }

 private:
  const Program* program_ = nullptr;
  const Real* uniforms_ = nullptr;
  ArraySet<Real> own_;
  std::vector<Real*> slots_;
};

}  // namespace rotor::cell
