#pragma once

#include <string_view>

namespace rotor::app::ui {

// C++ or CUDA source with line numbers and colours, scrolling in the room that is left. Long lines wrap. It opens at
// the first comment, past the includes.
void code(const char* id, std::string_view source);
// The same with this line lit, and kept in the middle.
void code_at_line(const char* id, std::string_view source, int line);
// The same with removed lines in red and added ones in green.
void code_diff(const char* id, std::string_view before, std::string_view after);

}  // namespace rotor::app::ui
