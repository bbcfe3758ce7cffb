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

// A button for each kernel version, whose labels end in `id`. Sets `chosen` to the index of the current one.
std::vector<ui::Choice> kernel_choices(const Heart& heart, const std::string& current, const std::string& id,
                                       int& chosen);

}  // namespace rotor::app::heart
