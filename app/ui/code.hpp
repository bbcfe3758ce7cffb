#pragma once

#include <string_view>

namespace rotor::app::ui {

// C++ or CUDA source with line numbers and colours, scrolling in the room that is left. Long lines wrap. It opens at
// the first comment, past the includes.
void code(const char* id, std::string_view source);

}  // namespace rotor::app::ui
