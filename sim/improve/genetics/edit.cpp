#include "sim/improve/genetics/edit.hpp"

#include <fmt/format.h>

#include <tuple>

namespace rotor::improve {

std::vector<Edit> edits_of(std::string_view source, std::vector<Splice> splices) {
  std::ranges::stable_sort(splices, {}, [](const Splice& splice) {
    return std::tuple(splice.begin, splice.end != splice.begin, ~splice.end);
  });
  const auto line_start = [&](std::size_t at) { return at == 0 ? 0 : source.rfind('\n', at - 1) + 1; };
  const auto line_end = [&](std::size_t at) { return std::min(source.find('\n', at), source.size()); };
  const auto line_at = [&](std::size_t at) {
    return static_cast<int>(std::ranges::count(source.substr(0, at), '\n')) + 1;
  };
  std::vector<Edit> edits;
  for (auto splice = splices.begin(); splice != splices.end();) {
    const std::size_t first = line_start(splice->begin);
    std::string text(source.substr(first, splice->begin - first));
    if (splice->begin == splice->end && trimmed(text).empty()) {
      edits.push_back({line_at(first), false, text + splice++->text});
      continue;
    }
    // All that change the lines which this one has begun on.
    std::size_t done = splice->begin;
    for (; splice != splices.end() && splice->begin <= line_end(done); ++splice) {
      if (splice->begin < done) continue;
      text += fmt::format("{}{}{}", source.substr(done, splice->begin - done), splice->text,
                          splice->begin == splice->end ? " " : "");
      done = splice->end;
    }
    text += source.substr(done, line_end(done) - done);
    if (text == source.substr(first, line_end(done) - first)) continue;
    for (int line = line_at(first), last = line_at(done); line <= last; ++line)
      edits.push_back({line, true, line == last && !trimmed(text).empty() ? text : ""});
  }
  return edits;
}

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
    for (const std::string& line : lines_of<std::string>(removal != nullptr ? removal->added : ""))
      lines.push_back({added, number, line});
  }
  return lines;
}

std::string unified_diff(std::string_view original, std::span<const Edit> edits, std::string_view name) {
  using enum DiffLine::Change;
  constexpr std::ptrdiff_t context = 3;
  const std::vector<DiffLine> lines = diff(original, edits);
  const auto is_near_a_change = [&](std::ptrdiff_t at) {
    return at < std::ssize(lines) && std::any_of(
                                         lines.begin() + std::max<std::ptrdiff_t>(at - context, 0),
                                         lines.begin() + std::min(at + context + 1, std::ssize(lines)),
                                         [](const DiffLine& line) { return line.change != none; });
  };
  std::string text = fmt::format("--- {0}\n+++ {0}\n", name);
  for (std::ptrdiff_t at = 0, grown = 0; at < std::ssize(lines); ++at) {
    if (!is_near_a_change(at)) continue;
    const int start = lines[at].line;
    std::string hunk;
    int before = 0, after = 0;
    for (; is_near_a_change(at); ++at) {
      hunk += fmt::format("{}{}\n", " -+"[static_cast<int>(lines[at].change)], lines[at].text);
      before += lines[at].change != added ? 1 : 0;
      after += lines[at].change != removed ? 1 : 0;
    }
    text += fmt::format("@@ -{},{} +{},{} @@\n{}", start, before, start + grown, after, hunk);
    grown += after - before;
  }
  return text;
}

std::string edited(std::string_view original, std::span<const Edit> edits) {
  std::string text;
  for (const DiffLine& line : diff(original, edits)) {
    if (line.change != DiffLine::Change::removed) text += line.text + '\n';
  }
  return text;
}

}  // namespace rotor::improve
