#pragma once

#include "app/panels/heart/heart.hpp"
#include "app/ui/widgets.hpp"

// The pages of the controls at the left.
namespace rotor::app::heart {

class Exporter;

void draw_tissue_tab(Heart& heart);
void draw_model_tab(Heart& heart);
void draw_kernel_tab(Heart& heart);
void draw_export_tab(Heart& heart, Exporter& exporter);

// A button for each of the kernels, whose labels end in `id`. A click changes `current` and returns true.
bool choose_kernel(const Heart& heart, const cardiac::KernelTable& kernels, std::string& current, const std::string& id,
                   int columns = 0);

}  // namespace rotor::app::heart
