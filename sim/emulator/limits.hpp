#pragma once

#include <cstddef>
#include <cstdint>

namespace rotor::emulator {

inline constexpr std::size_t max_ptx_bytes = 8 << 20;
inline constexpr int max_nesting = 64;                       // of braces, of calls and of loops
inline constexpr std::size_t max_instructions = 200'000;     // in one kernel, with its calls inlined
inline constexpr std::size_t max_live_registers = 4096;      // of one thread
inline constexpr std::size_t max_variable_bytes = 64 << 20;  // of a module's __device__ and __constant__ variables
inline constexpr std::size_t max_local_bytes = 32 << 10;     // of one thread

// As on an H100.
inline constexpr std::size_t max_parameter_bytes = 32764;
inline constexpr std::size_t max_shared_bytes = 227 << 10;
inline constexpr int max_block_threads = 1024;
inline constexpr int max_block_depth = 64;
inline constexpr int max_grid_height = 65535;

// Instructions that the warps of one block may execute in all.
inline constexpr std::int64_t default_step_limit = 100'000'000;

}  // namespace rotor::emulator
