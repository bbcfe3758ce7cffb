#pragma once

#include "app/panels/heart/heart.hpp"

namespace rotor::app::heart {

// The version's name and the one idea it adds.
void draw_kernel_idea(const cardiac::KernelInfo& kernel);
// Its registers, shared memory and occupancy, or what stands for those on the CPU.
void draw_kernel_resources(const Heart& heart);

}  // namespace rotor::app::heart
