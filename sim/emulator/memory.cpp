#include "sim/emulator/memory.hpp"

#include <bit>
#include <cstring>

#include "sim/emulator/limits.hpp"
#include "sim/emulator/module.hpp"
#include "sim/emulator/ptx/syntax.hpp"
#include "support/error.hpp"

namespace rotor::emulator {
namespace {

// The address of a function is null, since nothing can be called through it.
std::uint64_t initial_bits(const ptx::Unit& unit, const ptx::Operand& value, ptx::Type type) {
  if (value.kind == ptx::Operand::Kind::name) {
    const auto found = unit.variable_index.find(value.name);
    return found == unit.variable_index.end() ? 0
                                              : region_start(first_buffer_region + found->second) + value.number.bits;
  }
  if (value.kind != ptx::Operand::Kind::number) refuse("the emulator does not support nested initial values");
  if (value.parts.empty() || value.number.bits == 0) return value.number.bits_as(type);
  return (initial_bits(unit, value.parts[0], ptx::u64) & value.number.bits) >> std::countr_zero(value.number.bits);
}

}  // namespace

Memory::Memory(const Module& module) {
  const ptx::Unit& unit = module.unit();
  const auto size_of = [](const ptx::Variable& variable) { return variable.space == ".shared" ? 0 : variable.bytes; };
  std::size_t total = 0;
  for (const ptx::Variable& variable : unit.variables) total += size_of(variable);
  if (total > max_variable_bytes) {
    refuse("__device__ and __constant__ variables take more than the emulator's {} MiB", max_variable_bytes >> 20);
  }

  for (const ptx::Variable& variable : unit.variables) {
    std::vector<std::byte>& bytes = variables_.emplace_back(size_of(variable));
    for (std::size_t i = 0; !bytes.empty() && i < variable.initial.size(); ++i) {
      const std::uint64_t bits = initial_bits(unit, variable.initial[i], *variable.type);
      std::memcpy(&bytes[i * variable.type->bytes()], &bits, variable.type->bytes());
    }
    map(source_name(variable.name), std::span(bytes));
    if (variable.space == ".const") buffers_.back().space = Space::constant;
  }
}

Address Memory::map(std::string name, std::span<std::byte> bytes) {
  const Address start = region_start(first_buffer_region + buffers_.size());
  buffers_.push_back({std::move(name), bytes, start});
  return start;
}

std::span<std::byte> Memory::variable(std::string_view name) const {
  for (const Buffer& buffer : std::span(buffers_).first(variables_.size())) {
    if (buffer.name == name) return buffer.bytes;
  }
  refuse("there is no variable called {}", name);
}

}  // namespace rotor::emulator
