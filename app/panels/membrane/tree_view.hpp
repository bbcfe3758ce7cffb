#pragma once

#include "app/panels/membrane/controller.hpp"
#include "app/panels/membrane/typesetting.hpp"

namespace rotor::app::psys {

// The tree of computations, from left to right. A click on a configuration makes the choices that lead to it.
class TreeView {
 public:
  void draw(Controller& controller, ui::Rect area, bool with_controls);

 private:
  struct Box {
    Paragraph text;
    ui::Rect outline;  // from the tree's top left corner
  };

  void lay_out(ImVec2 room);
  // Returns the bottom of the node's subtree.
  float place(std::size_t node, float top);
  void shift(std::size_t node, float down);
  void draw_nodes(Controller& controller);

  std::shared_ptr<const ComputationTree> tree_;
  ImVec2 room_;
  float scale_ = 0;
  float column_width_ = 0;
  float height_ = 0;
  std::vector<Box> boxes_;
  std::vector<std::size_t> scrolled_to_;
};

}  // namespace rotor::app::psys
