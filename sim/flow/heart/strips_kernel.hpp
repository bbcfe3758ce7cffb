#pragma once

namespace rotor::flow {

inline constexpr const char* strips_kernel_name = "strips";

// Puts the heart on several devices into the kernel menu.
void register_strips_kernel();

}  // namespace rotor::flow
