#pragma once

#include "app/panels/heart/model/model_editor.hpp"

namespace rotor::app::heart {

// The model's text beside the tissue. A click on a line starts to edit it.
class EquationsView {
 public:
  void draw(Heart& heart, ModelEditor& editor, ui::Rect where);

 private:
  void follow(const Heart& heart);
  void start_editing(const std::string& text, int line);
  void draw_field(ModelEditor& editor);
  void draw_buttons(ModelEditor& editor, const std::string& shown);

  std::shared_ptr<const cardiac::Scenario> scenario_;
  std::string running_text_;
  std::optional<std::string> draft_;
  std::optional<int> wanted_cursor_;
  int first_line_ = 1;
};

}  // namespace rotor::app::heart
