#pragma once

#include <functional>
#include <string>
#include <vector>

namespace rotor::app {

// Asks for a few lines of text, in a dialog.
struct Prompt {
  struct Field {
    std::string label;
    std::string text;
  };

  std::string title;
  std::vector<Field> fields;
  std::string button;
  // An InputError is shown in the dialog, which stays.
  std::function<void(const std::vector<Field>&)> accept;

  // Returns whether it is still open.
  bool draw();

  bool has_opened = false;
  std::string error;
};

}  // namespace rotor::app
