#pragma once

#include <string_view>

namespace rotor {

// Parsing takes many times a file's size in memory, and a time that grows with the square of an object's keys.
struct JsonLimits {
  int nesting = 16;
  int list_entries = 100'000;
  int object_entries = 100;
  int containers = 1'000'000;  // lists and objects in all

  // Throws InputError at the first limit that is passed, and builds nothing. Bad syntax is left to the parser.
  void check(std::string_view text) const;
};

}  // namespace rotor
