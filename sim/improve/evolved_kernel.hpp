#pragma once

namespace rotor::improve {

inline constexpr const char* evolved_kernel_name = "evolved";

// Puts the latest winner for this GPU in the heart's kernel menu.
void register_evolved_kernel();

}  // namespace rotor::improve
