#pragma once

#include <string_view>

namespace rotor {

// Parsing takes many times a file's size in memory, and a time that grows with the square of an object's keys.
struct JsonLimits {
  int nesting;
  int list_entries;
  int object_entries;
  int containers;  // lists and objects in all

  // Throws InputError at the first limit that is passed, and builds nothing. Bad syntax is left to the parser.
  void check(std::string_view text) const;
};

}  // namespace rotor
