#pragma once

#include <chrono>
#include <cstddef>

namespace rotor::app::serve {

inline constexpr std::size_t max_audience = 300, max_presenters = 4;
// Connections that have shown no token yet, and those that fetch or send a file.
inline constexpr std::size_t max_strangers = 200, max_transfers = 200;
inline constexpr std::size_t max_header_bytes = 8 << 10;
inline constexpr std::size_t max_input_bytes = 64 << 10;
inline constexpr std::size_t max_upload_bytes = 256 << 20, max_uploaded_bytes = 1 << 30;
inline constexpr std::size_t max_waiting_inputs = 1000;

inline constexpr std::chrono::seconds header_timeout(10), silence_timeout(40), transfer_timeout(1800);

}  // namespace rotor::app::serve
