#pragma once

#include "app/panels/heart/heart.hpp"

namespace rotor::app::heart {

// The version's name and the one idea it adds.
void draw_kernel_idea(const Heart& heart);
// Its registers, shared memory and occupancy, or what stands for those on the CPU.
void draw_kernel_resources(const Heart& heart);

// The version's source files, as they were compiled.
class SourceView {
 public:
  void draw(const Heart& heart, ui::Rect where);

 private:
  std::string main_source_;
  int chosen_ = 0;
};

}  // namespace rotor::app::heart
