#pragma once

#include <cstddef>
#include <cstdint>

namespace rotor::emulator {

// What a kernel takes for a pointer. It has nothing to do with the computer's own addresses.
using Address = std::uint64_t;

enum class Space : std::uint8_t { generic, global, constant, parameter, shared, local };

// Each buffer lies in the middle of a region of its own, so that even a far miss tells which one was meant.
inline constexpr int region_bits = 40;
constexpr std::size_t region_of(Address address) { return address >> region_bits; }
constexpr Address region_start(std::size_t region) { return (2 * Address{region} + 1) << (region_bits - 1); }

// A module's variables follow these, and then the mapped buffers.
inline constexpr std::size_t shared_region = 1, local_region = 2, parameter_region = 3, first_buffer_region = 4;

}  // namespace rotor::emulator
