#pragma once

#include <cstddef>
#include <cstdint>

namespace rotor::check {

inline constexpr std::size_t max_source_bytes = 1 << 20;
inline constexpr std::size_t max_preprocessed_bytes = 64 << 20;
inline constexpr std::size_t max_compiler_memory = std::size_t{2} << 30;
inline constexpr std::size_t max_kernels = 64;  // in a file
inline constexpr std::size_t max_files = 5000;
inline constexpr double max_compile_seconds = 30;
inline constexpr double max_emulation_seconds = 30;  // for a file
inline constexpr double max_gpu_seconds = 30;        // for a timing
inline constexpr double max_program_seconds = 60;    // for each run of a finished program
inline constexpr int min_checked_size = 3, max_checked_size = 2048;
// Instructions of a block's warps. One thread that walks the whole of the assignment's grid needs half of this.
inline constexpr std::int64_t max_block_instructions = 10'000'000;
// Loads and stores of one launch that the search for races keeps.
inline constexpr std::size_t max_logged_accesses = 4'000'000;

}  // namespace rotor::check
