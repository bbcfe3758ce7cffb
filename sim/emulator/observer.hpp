#pragma once

#include <array>

#include "sim/emulator/address.hpp"
#include "sim/emulator/dim3.hpp"
#include "sim/emulator/lanes.hpp"

namespace rotor::emulator {

struct Kernel;

// Every lane is in exactly one of these.
struct LaneStates {
  LaneMask active = 0;
  LaneMask idle = 0;     // a branch or a predicate passes it by
  LaneMask waiting = 0;  // at a barrier, or for other lanes at a shuffle or vote
  LaneMask exited = 0;   // it has returned, or the block has no such thread

  bool operator==(const LaneStates&) const = default;
};

// What a warp asks of one space in one instruction.
struct Access {
  enum class Kind : std::uint8_t { load, store, atomic };

  Kind kind = Kind::load;
  Space space = Space::global;  // never generic
  int bytes = 0;                // for each lane
  LaneMask lanes = 0;
  std::array<Address, warp_size> addresses{};  // in shared and local memory, they count from its start
};

// One instruction of one warp, just before it is carried out.
struct WarpEvent {
  int warp = 0;
  int line = 0;
  LaneStates lanes;
  LaneMask path = 0;         // the active lanes, and those that only a predicate holds back
  bool is_barrier = false;   // of the whole block
  bool syncs_lanes = false;  // __syncwarp, a shuffle or a vote
  // Generic addresses that point into several spaces give an event for each.
  const Access* access = nullptr;
  const std::array<std::array<std::byte, 16>, warp_size>* stored = nullptr;  // by each lane of a store
};

// Watches a launch, whose blocks then run in order on the calling thread.
class Observer {
 public:
  virtual ~Observer() = default;
  virtual void begin_launch(const Kernel& /*kernel*/, const LaunchShape& /*shape*/) {}
  virtual void begin_block(Index3 /*block*/) {}
  virtual void instruction(const WarpEvent& event) = 0;
  // Asked after a load or store. The lanes that it names then get or leave NaN, or -1, which shows what depends on
  // them.
  virtual LaneMask lanes_to_poison() { return 0; }
  // Every thread that is left has arrived.
  virtual void barrier_opens() {}
};

}  // namespace rotor::emulator
