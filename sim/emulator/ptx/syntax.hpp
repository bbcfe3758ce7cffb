#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sim/emulator/ptx/type.hpp"

// PTX as it is written. Names are views of the text.
namespace rotor::emulator::ptx {

struct Number {
  Type type = u64;  // or f32 or f64
  std::uint64_t bits = 0;

  std::uint64_t bits_as(Type wanted) const;
};

struct Operand {
  // A name may have an offset. An address is [name + offset], and a list is {a, b}, (a, b) or a|b.
  enum class Kind { name, number, address, list };

  Kind kind = Kind::name;
  bool negated = false;
  std::string_view name;
  Number number;
  std::vector<Operand> parts;
};

struct Variable {
  std::string_view name;
  std::string_view space;    // ".reg", ".shared" ...
  std::optional<Type> type;  // none if the emulator lacks it
  std::size_t bytes = 0;
  std::size_t alignment = 1;
  bool external = false;
  bool numbered = false;  // %r<9> declares %r0 to %r8
  std::vector<Operand> initial;
};

struct Location {
  int file = 0;
  int line = 0;
  int inlined_at = -1;  // among the function's locations
};

struct Statement {
  std::string_view opcode;
  std::optional<Operand> guard;
  std::vector<Operand> operands;
  int scope = 0;
  int location = -1;
  int ptx_line = 0;
};

// What lies between two braces.
struct Scope {
  int parent = -1;
  std::map<std::string_view, Variable> variables;
  std::map<std::string_view, int> labels;  // to the statement that follows
};

struct Function {
  std::string_view name;
  bool is_kernel = false;
  bool defined = false;
  std::vector<Variable> results;
  std::vector<Variable> parameters;
  std::int64_t max_threads = 0;  // from __launch_bounds__, or 0
  std::vector<Statement> statements;
  std::vector<Scope> scopes;
  std::vector<Location> locations;
};

struct Unit {
  std::vector<Function> functions;
  std::vector<Variable> variables;
  std::map<int, std::string_view> files;
  std::map<std::string_view, int> function_index;
  std::map<std::string_view, int> variable_index;
};

// Throws InputError, with the line of the PTX.
Unit parse(std::string_view text);

}  // namespace rotor::emulator::ptx
