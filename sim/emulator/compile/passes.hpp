#pragma once

#include "sim/emulator/kernel.hpp"
#include "sim/emulator/ptx/syntax.hpp"

// From PTX to a Kernel, in this order.
namespace rotor::emulator {

// Gives every PTX register a slot of its own, and inlines every call.
Kernel translate(const ptx::Unit& unit, const ptx::Function& entry);

// Lays the code out so that only a loop's last instruction jumps backwards, and whatever follows a loop lies after it.
// A warp that always runs its hindmost lanes then reconverges where a card does.
void order_blocks(Kernel& kernel);

// Lets registers that are never live together share a slot, so that a block's registers stay in the cache.
void allocate_registers(Kernel& kernel);

}  // namespace rotor::emulator
