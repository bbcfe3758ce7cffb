#pragma once

#include "app/panels/heart/heart.hpp"

// The Kernel page while a model runs from its equations.
namespace rotor::app::heart {

void draw_model_kernels(Heart& heart);
// From the GPU to the CPU, or back.
void switch_model_kernel(Heart& heart);

// Whether the stage has nothing to show for such a model, or something other than it shows for Aliev-Panfilov.
bool is_model_stage(const Heart& heart);
void draw_model_stage(Heart& heart, ui::Rect where);

}  // namespace rotor::app::heart
