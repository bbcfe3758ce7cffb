#pragma once

#include "app/ui/widgets.hpp"

namespace rotor::app::ui {

// A button that shows `current` and opens a list. Returns the index of the entry that was clicked, or -1. The list is
// asked for only while it is open. An entry with no label is a line. Tests find the entries as "label##name".
int menu(const std::string& name, const std::string& current, std::string_view tip,
         const std::function<std::vector<Choice>()>& entries, float width = whole_row, float least_list_width = 0);

}  // namespace rotor::app::ui
