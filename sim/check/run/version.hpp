#pragma once

#include "sim/cardiac/kernels/stepper.hpp"
#include "sim/check/source/program.hpp"

namespace rotor::check {

struct Launch {
  const UserKernel* kernel;
  Coverage coverage = Coverage::cells;
  bool fills_ghosts = false;  // and nothing else. Its array is then E_prev, whatever it calls it.
  int tiles = 1;              // of dynamic shared memory, each of (bx + 2)(by + 2) values
  std::optional<int> shared_bytes;
  int arrays_moved = 0;  // those that it loads, and those that it stores
};

// One way to take a step: some of a program's kernels, and how they are launched.
struct Version {
  std::shared_ptr<const Program> program;
  std::vector<Launch> launches;
  Ghosts ghosts = Ghosts::inside;
  std::vector<BlockShape> blocks;  // that it must be right with; the first is the one to run it with
  bool any_block = false;          // nothing in it is tied to a shape
  std::vector<std::string> assumptions;

  cardiac::Precision precision() const { return launches.front().kernel->precision; }
  BlockShape block() const { return blocks.front(); }
  // The one that computes the diffusion, or else the last.
  const UserKernel& main_kernel() const;
  std::vector<std::string> kernel_names() const;
  bool uses(Quantity quantity) const;
  cardiac::KernelLayout layout(BlockShape shape) const;
  // The source of its kernels alone.
  std::string text() const;
  // How far a value may be from `serial`'s after a step.
  double tolerance() const;
};

// Random parameters, but cardiacsim's own for those that the version does not take, since it must have them built in.
cardiac::Scheme random_scheme(const Version& version, int n, std::uint64_t seed);

}  // namespace rotor::check
