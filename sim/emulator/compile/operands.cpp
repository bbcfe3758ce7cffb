// Reads and writes operands. Every slot that an instruction gets has the width that it expects.
#include <fmt/format.h>

#include "sim/emulator/compile/translator.hpp"
#include "sim/emulator/run/operation_table.hpp"

namespace rotor::emulator {

const ptx::Operand& Translator::operand(std::size_t index) const {
  if (index >= statement_->operands.size()) fail(fmt::format("{} lacks an operand", statement_->opcode));
  return statement_->operands[index];
}

std::span<const ptx::Operand> Translator::parts_of(const Operand& operand, std::size_t least, std::size_t most) const {
  const auto parts = operand.kind == Operand::Kind::list ? std::span(operand.parts) : std::span(&operand, 1);
  if (parts.size() < least || parts.size() > most) unsupported();
  return parts;
}

Slot Translator::temporary(bool wide) { return {std::uint32_t(kernel_.registers++), Slot::variable, wide}; }

Slot Translator::constant(std::uint64_t bits, bool wide) {
  const Slot next{std::uint32_t(kernel_.constants.size()), Slot::constant, wide};
  const auto [known, is_new] = constants_.emplace(std::pair(bits, wide), next);
  if (is_new) register_functions().fill(kernel_.constants.emplace_back(), bits, wide);
  return known->second;
}

Slot Translator::address_of(const Symbol& symbol, std::uint64_t offset, bool wide) {
  if (!symbol.dynamic_shared) return constant(symbol.address + offset, wide);
  const Slot slot{std::uint32_t(kernel_.constants.size()), Slot::constant, wide};
  register_functions().fill(kernel_.constants.emplace_back(), offset, wide);
  return dynamic_shared_addresses_.emplace_back(slot);
}

Slot Translator::special_register(std::string_view name) {
  // In the order of Special.
  static constexpr std::string_view names[] = {
      "%tid.x",   "%tid.y",   "%tid.z",    "%ntid.x",   "%ntid.y",   "%ntid.z", "%ctaid.x",
      "%ctaid.y", "%ctaid.z", "%nctaid.x", "%nctaid.y", "%nctaid.z", "%warpid", "%dynamic_smem_size",
      "%clock"};
  if (const auto* found = std::ranges::find(names, name == "%clock64" ? "%clock" : name); found != std::end(names)) {
    Instruction& instruction = emit(Kind::special);
    instruction.special = Special(found - names);
    instruction.result_count = 1;
    return instruction.results[0] = temporary(name == "%clock64");
  }
  if (name == "WARP_SZ") return constant(warp_size);

  Register lanes{};
  for (int lane = 0; lane < warp_size; ++lane) {
    const LaneMask own = LaneMask{1} << lane, below = own - 1;
    const std::pair<std::string_view, LaneMask> values[] = {{"%laneid", lane},        {"%lanemask_eq", own},
                                                            {"%lanemask_lt", below},  {"%lanemask_le", below | own},
                                                            {"%lanemask_ge", ~below}, {"%lanemask_gt", ~(below | own)}};
    const auto* found = std::ranges::find(values, name, &std::pair<std::string_view, LaneMask>::first);
    if (found == std::end(values)) fail(fmt::format("the emulator does not support {}", name.substr(0, 100)));
    lanes.set(lane, found->second);
  }
  kernel_.constants.push_back(lanes);
  return {std::uint32_t(kernel_.constants.size() - 1)};
}

// A register comes in its own width, whatever the type.
Slot Translator::read_whole(const Operand& operand, Type type) {
  if (operand.kind == Operand::Kind::number) return constant(operand.number.bits_as(type), type.wide());
  if (operand.kind != Operand::Kind::name) unsupported();
  const std::optional<Symbol> symbol = find_symbol(operand.name);
  if (!symbol && unit_.function_index.contains(operand.name)) fail("the emulator does not support function pointers");
  if (!symbol) return special_register(operand.name);
  return symbol->slot ? *symbol->slot : address_of(*symbol, operand.number.bits, type.wide());
}

// Bits above the type's are left as they are.
Slot Translator::read_bits(const Operand& operand, Type type) {
  const Slot value = read_whole(operand, type);
  if (operand.negated) return compute("setp.eq", ptx::u32, {value, constant(0)});
  if (value.wide == type.wide()) return value;
  return value.wide ? compute("low", ptx::u64, {value}) : compute("widen", ptx::u32, {value});
}

Slot Translator::read(const Operand& operand, Type type) { return extend(read_bits(operand, type), type); }

// From 8 or 16 bits to 32.
Slot Translator::extend(Slot value, Type type) {
  if (type.bits != 8 && type.bits != 16) return value;
  if (!type.is_signed()) return compute("and", ptx::u32, {value, constant((1U << type.bits) - 1)});
  const Slot spare = constant(32 - type.bits);
  return compute("shr", ptx::s32, {compute("shl", ptx::u32, {value, spare}), spare});
}

void Translator::write(const Operand& operand, Slot value, Type type) {
  if (operand.name == "_") return;
  const std::optional<Symbol> symbol = operand.kind == Operand::Kind::name ? find_symbol(operand.name) : std::nullopt;
  if (!symbol || !symbol->slot) fail(fmt::format("the result of {} is no register", statement_->opcode));
  const Slot target = *symbol->slot;
  if (target.wide && !value.wide) value = compute("widen", type.is_signed() ? ptx::s32 : ptx::u32, {value});
  if (!target.wide && value.wide) value = compute("low", ptx::u64, {value});

  // What was computed just now can go straight to its register.
  const auto just_made = [&] {
    if (kernel_.code.size() == statement_start_ || value.bank != Slot::variable) return false;
    const Instruction& last = kernel_.code.back();
    return last.kind <= Kind::load && last.result_count == 1 && last.results[0].index == value.index;
  };
  if (!just_made()) compute("mov", value.wide ? ptx::u64 : ptx::u32, {value});
  kernel_.code.back().results[0] = target;
}

// Types narrower than 32 bits are computed in 32.
const Operation& Translator::operation(std::string_view name, Type type) const {
  const Type widened{type == ptx::pred ? 'b' : type.kind, std::max(type.bits, 32)};
  const Operation* found = find_operation(fmt::format("{}.{}", name, name_of(widened)));
  if (found == nullptr) unsupported();
  return *found;
}

Slot Translator::compute(std::string_view name, Type type, const std::vector<Slot>& sources, int rounding) {
  const Operation& chosen = operation(name, type);
  if (!std::ranges::equal(sources, chosen.sources, {}, &Slot::wide, &Type::wide)) unsupported();
  Instruction& instruction = emit(rounding == FE_TONEAREST ? Kind::compute : Kind::compute_rounded);
  instruction.function = chosen.function;
  instruction.rounding = rounding;
  std::ranges::copy(sources, instruction.sources.begin());
  instruction.result_count = 1;
  return instruction.results[0] = temporary(chosen.result.wide());
}

}  // namespace rotor::emulator
