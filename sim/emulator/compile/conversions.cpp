#include "sim/emulator/compile/translator.hpp"
#include "sim/emulator/run/operation_table.hpp"

namespace rotor::emulator {

// With a list on one side, it packs or unpacks.
void Translator::move(Opcode& opcode) {
  const Type type = take_type(opcode), whole = type.wide() ? ptx::u64 : ptx::u32;
  const std::span<const Operand> targets = parts_of(operand(0), 1, 4), sources = parts_of(operand(1), 1, 4);
  const int count = int(std::max(targets.size(), sources.size()));
  if (count == 1) return write(targets[0], read_bits(sources[0], type), type);
  const Type part{'b', type.bits / count};
  if (count == 3 || part.bits < 8 || std::min(targets.size(), sources.size()) != 1) unsupported();

  if (targets.size() > 1) {
    const Slot value = read_bits(sources[0], type);
    for (int i = 0; i < count; ++i) {
      if (part.bits == 32) {
        write(targets[i], compute(i == 0 ? "low" : "high", whole, {value}), part);
      } else {
        write(targets[i], compute("shr", whole, {value, constant(std::uint64_t(i) * part.bits)}), part);
      }
    }
  } else if (part.bits == 32) {
    write(targets[0], compute("pack", ptx::u32, {read(sources[0], part), read(sources[1], part)}), type);
  } else {
    Slot value = constant(0, type.wide());
    for (int i = 0; i < count; ++i) {
      const Slot field = convert_integer(read(sources[i], part), part, whole, false);
      value = compute("bfi", whole, {field, value, constant(std::uint64_t(i) * part.bits), constant(part.bits)});
    }
    write(targets[0], value, type);
  }
}

void Translator::convert(Opcode& opcode) {
  const Type from = take_type(opcode), to = take_type(opcode);
  if (from == ptx::pred || to == ptx::pred) unsupported();
  const bool flush = opcode.take("ftz"), saturate = opcode.take("sat");
  const int rounding = take_rounding(opcode);
  const std::string_view to_whole = opcode.take_one({"rni", "rzi", "rmi", "rpi"});

  Slot value = read(operand(1), from);
  if (flush && from == ptx::f32) value = compute("flush", from, {value});
  if (!to_whole.empty()) value = compute(to_whole, from, {value});
  if (to.is_float()) {
    if (from != to) value = compute("cvt." + name_of(to), from, {value}, rounding);
    if (flush && to == ptx::f32) value = compute("flush", to, {value});
    if (saturate) value = compute("saturate", to, {value});
  } else if (from.is_float()) {
    const Type computed{to.kind, std::max(to.bits, 32)};
    value = convert_integer(compute("cvt." + name_of(computed), from, {value}), computed, to, computed != to);
  } else {
    value = convert_integer(value, from, to, saturate);
  }
  write(operand(0), value, to);
}

Slot Translator::convert_integer(Slot value, Type from, Type to, bool saturate) {
  const char kind = from.is_signed() ? 's' : 'u';
  if (!value.wide && (to.wide() || saturate)) value = compute("widen", {kind, 32}, {value});
  if (saturate) {
    const std::uint64_t highest = ~std::uint64_t{0} >> (64 - to.bits + (to.is_signed() ? 1 : 0));
    if (from.is_signed()) value = compute("max", {'s', 64}, {value, constant(to.is_signed() ? ~highest : 0, true)});
    if (!from.is_signed() || !to.wide()) value = compute("min", {kind, 64}, {value, constant(highest, true)});
  }
  if (value.wide && !to.wide()) value = compute("low", ptx::u64, {value});
  return extend(value, to);
}

}  // namespace rotor::emulator
