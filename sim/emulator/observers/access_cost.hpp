#pragma once

#include "sim/emulator/observer.hpp"

// What one access costs on a card since Volta, in Nsight Compute's terms.
namespace rotor::emulator {

inline constexpr int sector_bytes = 32;
inline constexpr int bank_count = 32;
inline constexpr int bank_bytes = 4;

constexpr int bank_of(Address address) { return int(address / bank_bytes % bank_count); }

// How many different sectors a global access touches.
int count_sectors(const Access& access);

struct SharedCost {
  int wavefronts = 0;      // passes through the banks
  int bank_conflicts = 0;  // the passes that a better layout would save
};
SharedCost shared_cost(const Access& access);

}  // namespace rotor::emulator
