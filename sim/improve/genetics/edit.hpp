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

struct DiffLine {
  enum class Change { none, removed, added };

  Change change;
  int line;  // in the original
  std::string text;
};

// Every line of both versions, in order.
std::vector<DiffLine> diff(std::string_view original, std::span<const Edit> edits);
std::string edited(std::string_view original, std::span<const Edit> edits);

}  // namespace rotor::improve
