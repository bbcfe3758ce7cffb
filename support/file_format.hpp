#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "support/error.hpp"

namespace rotor {

// A stored format and its history. A format changes by gaining a migration, and its reader knows only the latest.
template <class Document>
struct FileFormat {
  const char* title;                            // "scenario"
  std::vector<void (*)(Document&)> migrations;  // the first turns version 1 into version 2

  int version() const { return static_cast<int>(migrations.size()) + 1; }

  // Refuses a foreign file, which has no version, and one that a newer Rotor wrote.
  void check(std::optional<long long> found) const {
    if (!found || *found < 1) refuse("this is not a Rotor {}", title);
    if (*found > version())
      refuse("version {} needs a newer Rotor; this one reads up to version {}", *found, version());
  }

  void upgrade(Document& document, std::optional<long long> found) const {
    check(found);
    for (long long from = *found; from < version(); ++from) migrations[from - 1](document);
  }
};

}  // namespace rotor
