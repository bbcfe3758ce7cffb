#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "support/text.hpp"

namespace rotor::improve {

// A change to one line of a source, as a diff shows it.
struct Edit {
  int line;           // from 1
  bool removes;       // the line goes; otherwise `added` is put before it
  std::string added;  // may be empty

  bool operator==(const Edit&) const = default;
};

// Text in place of a stretch of a source. One that replaces nothing gets a line of its own, if it comes first on its
// line.
struct Splice {
  std::size_t begin, end;
  std::string text;
};

// A splice that lies within an earlier or longer one is dropped.
std::vector<Edit> edits_of(std::string_view source, std::vector<Splice> splices);

struct DiffLine {
  enum class Change { none, removed, added };

  Change change;
  int line;  // in the original
  std::string text;
};

// Every line of both versions, in order.
std::vector<DiffLine> diff(std::string_view original, std::span<const Edit> edits);
// As `patch` and `git apply` read it.
std::string unified_diff(std::string_view original, std::span<const Edit> edits, std::string_view name);
std::string edited(std::string_view original, std::span<const Edit> edits);

}  // namespace rotor::improve
