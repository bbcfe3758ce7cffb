#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "sim/emulator/compile/opcode.hpp"
#include "sim/emulator/kernel.hpp"
#include "sim/emulator/ptx/syntax.hpp"
#include "sim/emulator/run/operations.hpp"

namespace rotor::emulator {

// Turns one kernel's statements into instructions. Each group of its functions has a file of its own.
class Translator {
 public:
  Translator(const ptx::Unit& unit, const ptx::Function& entry);
  Kernel finish() && { return std::move(kernel_); }

 private:
  using Type = ptx::Type;
  using Operand = ptx::Operand;
  using Kind = Instruction::Kind;

  // A register, or else a variable's address in its space.
  struct Symbol {
    std::optional<Slot> slot;
    Space space = Space::generic;
    Address address = 0;
    bool dynamic_shared = false;
  };

  // One inlined copy of a function.
  struct Frame {
    const ptx::Function& function;
    Frame* caller = nullptr;
    int call_line = 0;
    int depth = 0;
    std::map<std::pair<int, std::string_view>, Symbol> symbols;  // by scope, which is -1 for parameters
    std::vector<std::pair<std::size_t, int>> jumps;              // a branch, and the statement that it goes to
  };

  // translator.cpp
  void translate_function(Frame& frame);
  void translate_statement();
  int source_line() const;
  Instruction& emit(Kind kind);
  [[noreturn]] void fail(std::string_view problem) const;
  [[noreturn]] void unsupported() const;
  Type take_type(Opcode& opcode) const;

  // symbols.cpp
  std::optional<Symbol> find_symbol(std::string_view name);
  Symbol define(const ptx::Variable& variable);
  void place_parameters(Frame& frame);
  void place_dynamic_shared();

  // operands.cpp
  const Operand& operand(std::size_t index) const;
  std::span<const Operand> parts_of(const Operand& operand, std::size_t least, std::size_t most) const;
  Slot temporary(bool wide);
  Slot constant(std::uint64_t bits, bool wide = false);
  Slot address_of(const Symbol& symbol, std::uint64_t offset, bool wide);
  Slot special_register(std::string_view name);
  Slot read_whole(const Operand& operand, Type type);
  Slot read_bits(const Operand& operand, Type type);
  Slot read(const Operand& operand, Type type);
  Slot extend(Slot value, Type type);
  void write(const Operand& operand, Slot value, Type type);
  const Operation& operation(std::string_view name, Type type) const;
  Slot compute(std::string_view name, Type type, const std::vector<Slot>& sources, int rounding = FE_TONEAREST);

  // arithmetic.cpp
  void arithmetic(Opcode& opcode);
  void float_arithmetic(Opcode& opcode, Type type);
  void multiply(Opcode& opcode, Type type);
  void add_with_carry(Opcode& opcode, Type type, bool subtract, Slot a, Slot b);
  void compare(Opcode& opcode);
  static int take_rounding(Opcode& opcode);

  // conversions.cpp
  void move(Opcode& opcode);
  void convert(Opcode& opcode);
  Slot convert_integer(Slot value, Type from, Type to, bool saturate);

  // accesses.cpp
  static Space take_space(Opcode& opcode);
  Instruction access(Opcode& opcode, const Operand& address, Type type);
  void emit_prepared(Kind kind, const Instruction& access);
  void load(Opcode& opcode);
  void store(Opcode& opcode);
  void atomic(Opcode& opcode);
  void convert_address(Opcode& opcode);
  void test_address(Opcode& opcode);

  // control.cpp
  int find_label(const Operand& label) const;
  Instruction& jump_to(int statement);
  void branch(Opcode& opcode);
  void branch_by_index(Opcode& opcode);
  void leave(Opcode& opcode);
  void call(Opcode& opcode);
  void barrier(Opcode& opcode);
  void exchange(Opcode& opcode);
  void ignore(Opcode& opcode);

  const ptx::Unit& unit_;
  Kernel kernel_;
  int main_file_ = -1;
  Frame* frame_ = nullptr;
  const ptx::Statement* statement_ = nullptr;
  std::size_t statements_ = 0;
  std::size_t statement_start_ = 0;  // its first instruction
  int line_ = 0;
  std::optional<Slot> guard_;
  std::optional<Slot> carry_;
  std::map<std::pair<std::uint64_t, bool>, Slot> constants_;
  std::map<const ptx::Variable*, Symbol> shared_;
  std::vector<Slot> dynamic_shared_addresses_;  // constants that still lack the size of the static variables
  std::size_t dynamic_shared_alignment_ = 1;
};

}  // namespace rotor::emulator
