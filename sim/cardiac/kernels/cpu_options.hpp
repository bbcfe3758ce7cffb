#pragma once

#include <array>

#include "sim/cardiac/kernels/setup.hpp"

namespace rotor::cardiac {

// 0 takes all that there are.
inline constexpr KernelOption threads_option{"the number of threads", 0, 1, 1024};

inline constexpr std::array strip_widths{320, 640, 1280, 2560, 5120};
inline constexpr std::array strip_depths{1, 2, 4, 8, 12, 16};

// The cpu kernel's counterpart of a block: it takes a strip so many bytes wide through
// so many steps at a time.
inline constexpr ShapeOptions strip_options{
    "Block in the cache",
    "strip width in cells (across) and steps a pass (down)",
    {"a strip's width in bytes", 5120, 8, 16384, KernelOption::Control::slider, "Width",
     "The most cells across a strip", strip_widths, true},
    {"a strip's steps", 12, 1, 16, KernelOption::Control::slider, "Steps",
     "Steps between trips to memory", strip_depths}};

}  // namespace rotor::cardiac
