#pragma once

#include <cstdint>

#include "sim/emulator/observer.hpp"

namespace rotor::emulator {

// A request is one instruction of one warp with at least one active lane.
struct GlobalCounts {
  std::int64_t values = 0;  // one for each lane
  std::int64_t requests = 0;
  std::int64_t sectors = 0;

  bool operator==(const GlobalCounts&) const = default;
};

struct SharedCounts {
  std::int64_t values = 0;
  std::int64_t requests = 0;
  std::int64_t wavefronts = 0;
  std::int64_t bank_conflicts = 0;

  bool operator==(const SharedCounts&) const = default;
};

struct Counts {
  std::int64_t launches = 0;
  std::int64_t instructions = 0;  // of warps, in PTX
  GlobalCounts global_loads;
  GlobalCounts global_stores;
  SharedCounts shared_loads;
  SharedCounts shared_stores;
  std::int64_t atomic_requests = 0;

  bool operator==(const Counts&) const = default;
};

// Adds up over all the launches that it watches.
class Counter final : public Observer {
 public:
  const Counts& counts() const { return counts_; }

  void begin_launch(const Kernel& /*kernel*/, const LaunchShape& /*shape*/) override { ++counts_.launches; }
  void instruction(const WarpEvent& event) override;

 private:
  Counts counts_;
};

}  // namespace rotor::emulator
