#pragma once

#include <vector>

#include "app/panels/membrane/typesetting.hpp"

namespace rotor::app::psys {

// Where few membranes go, at the largest size of text that they all have room for.
struct StructureLayout {
  struct Box {
    ui::Rect outline;
    ui::Rect contents;
    bool captioned = false;  // has a line above its contents for what it tries
  };

  float text_size = 0;
  ui::Rect inside;  // what a tissue's cells surround
  Box environment;
  std::vector<Box> membranes;
};

// What is written in the environment (0) or in a membrane (1 on), with or without the selection's marks.
const membrane::ShownObjects& contents_of(const membrane::Snapshot& snapshot, bool selecting, std::size_t region);
StructureLayout lay_out(const membrane::Snapshot& snapshot, bool selecting, ui::Rect area);

}  // namespace rotor::app::psys
