#pragma once

#include <map>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "sim/cardiac/kernels/stepper.hpp"
#include "sim/emulator/observers/counters.hpp"
#include "sim/emulator/observers/trace.hpp"

// What a version does to memory, found by running one pass of it in the emulator, on an n x n tissue without scars.
// The setup gives the version, by its own name or its emulated one, the precision, the block and the switches. Both
// functions throw InputError for a kernel that cannot be emulated.
namespace rotor::cardiac {

struct AccessCounts {
  emulator::Counts total;
  int n = 0;
  int steps = 1;

  double per_step(std::int64_t count) const { return static_cast<double>(count) / steps; }
  double per_update(std::int64_t count) const { return per_step(count) / n / n; }
};

// Nothing if it was stopped.
std::optional<AccessCounts> count_accesses(const Setup& setup, int n, const std::stop_token& stop = {});

// Cells count from 0, so ghost cells lie at -1 and n.
struct CellAccess {
  std::string_view array;  // as the source calls it, or "tile" for shared memory
  int x = 0;
  int y = 0;

  bool operator==(const CellAccess&) const = default;
};

// One block of one launch.
struct LaunchTrace {
  std::string kernel;  // "solve<float>"
  std::string source;  // under sim/cardiac/kernels; the trace's lines are its lines
  emulator::BlockTrace trace;

  // The cell that a lane of one of the trace's accesses touches. In a tile, it is the cell that the place stands for.
  CellAccess cell_of(const emulator::Access& access, int lane) const;

  KernelLayout layout;
  int pitch = 0;
  int value_bytes = 0;
  std::map<std::size_t, std::pair<std::string, emulator::Address>> arrays;  // by region: the name, and the first ghost
};

// The launches of a pass in their order, each with the block that holds this cell. Of the ghost cells' launch, it is
// the block that has the cell's column.
std::vector<LaunchTrace> trace_block(const Setup& setup, int n, int cell_x, int cell_y);

}  // namespace rotor::cardiac
