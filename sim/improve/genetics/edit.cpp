#include "sim/improve/genetics/edit.hpp"

namespace rotor::improve {

std::vector<DiffLine> diff(std::string_view original, std::span<const Edit> edits) {
  using enum DiffLine::Change;
  std::vector<DiffLine> lines;
  int number = 0;
  for (const std::string& text : lines_of<std::string>(original)) {
    ++number;
    const Edit* removal = nullptr;
    for (const Edit& edit : edits) {
      if (edit.line != number) continue;
      if (edit.removes) removal = &edit;
      if (!edit.removes) lines.push_back({added, number, edit.added});
    }
    lines.push_back({removal != nullptr ? removed : none, number, text});
    if (removal != nullptr && !removal->added.empty()) lines.push_back({added, number, removal->added});
  }
  return lines;
}

std::string edited(std::string_view original, std::span<const Edit> edits) {
  std::string text;
  for (const DiffLine& line : diff(original, edits)) {
    if (line.change != DiffLine::Change::removed) text += line.text + '\n';
  }
  return text;
}

}  // namespace rotor::improve
