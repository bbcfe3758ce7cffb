#pragma once

#include <span>
#include <string>
#include <string_view>

namespace rotor::app::ui {

// C++ or CUDA source with line numbers and colours, scrolling in the room that is left. Long lines wrap. It opens at
// the first comment, past the includes.
void code(const char* id, std::string_view source);
// The same with this line lit, and kept in the middle.
void code_at_line(const char* id, std::string_view source, int line);
// The same with removed lines in red and added ones in green.
void code_diff(const char* id, std::string_view before, std::string_view after);
// A model's text, in letters as large as suit its short lines. It opens at `first_line`, and lights `lit` unless that
// is 0. Returns the line that was clicked, or 0.
int equations(const char* id, std::string_view text, int first_line, int lit);

struct Remark {
  int line;  // 0 puts it above the first
  std::string text;
  bool is_fault;
};
// Source with remarks under their lines. It opens a little above `first_line`. Returns the remark that was clicked, or
// -1.
int code_with_remarks(const char* id, std::string_view source, std::span<const Remark> remarks, int first_line);

}  // namespace rotor::app::ui
