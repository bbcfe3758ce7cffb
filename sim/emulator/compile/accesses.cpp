#include "sim/emulator/compile/translator.hpp"

namespace rotor::emulator {
namespace {

// Where a space's addresses lie among generic ones.
Address generic_start(Space space) {
  return space == Space::shared ? region_start(shared_region) : space == Space::local ? region_start(local_region) : 0;
}

}  // namespace

Space Translator::take_space(Opcode& opcode) {
  if (opcode.take("global")) return Space::global;
  if (opcode.take("const")) return Space::constant;
  if (opcode.take("local")) return Space::local;
  if (!opcode.take_one({"shared", "shared::cta"}).empty()) return Space::shared;
  return opcode.take_one({"param", "param::entry", "param::func"}).empty() ? Space::generic : Space::parameter;
}

// What loads, stores and atomics have in common. Caches and orderings change nothing here.
Instruction Translator::access(Opcode& opcode, const Operand& address, Type type) {
  Instruction access{.space = take_space(opcode), .element_bytes = std::uint8_t(type.bytes())};
  access.elements = opcode.take("v2") ? 2 : opcode.take("v4") ? 4 : 1;
  access.polls = !opcode.take_one({"volatile", "relaxed", "acquire"}).empty();
  opcode.ignore({"weak", "release", "acq_rel", "cta", "gpu", "sys", "nc", "ca", "cg", "cs", "lu", "cv", "wb", "wt"});
  opcode.ignore_starting("L1::");
  opcode.ignore_starting("L2::");
  if (address.kind != Operand::Kind::address || address.parts.size() != 1 || access.access_bytes() > 16) unsupported();

  const Operand& base = address.parts[0];
  const std::optional<Symbol> symbol = base.kind == Operand::Kind::name ? find_symbol(base.name) : std::nullopt;
  if (symbol && !symbol->slot) {
    access.space = symbol->space;
    access.address = address_of(*symbol, base.number.bits, true);
  } else {
    if (access.space == Space::parameter && frame_->caller != nullptr) access.space = Space::local;
    access.address = read_whole(base, ptx::u64);
    access.offset = base.kind == Operand::Kind::name ? base.number.bits : 0;
  }
  return access;
}

void Translator::emit_prepared(Kind kind, const Instruction& access) {
  Instruction& made = emit(kind);
  const Instruction blank = made;
  made = access;
  made.kind = kind;
  made.guarded = blank.guarded;
  made.guard_negated = blank.guard_negated;
  made.guard = blank.guard;
  made.line = blank.line;
}

void Translator::load(Opcode& opcode) {
  const Type type = take_type(opcode);
  Instruction load = access(opcode, operand(1), type);
  const std::span<const Operand> targets = parts_of(operand(0), load.elements, load.elements);
  load.result_count = load.elements;
  for (int i = 0; i < load.elements; ++i) load.results[i] = temporary(type.wide());

  Kind kind = Kind::load;
  if (load.space == Space::parameter && load.address.bank == Slot::constant && load.elements == 1) {
    const Address offset = kernel_.constants[load.address.index].wide[0] - region_start(parameter_region);
    if (offset < kernel_.parameter_bytes && offset + type.bytes() <= kernel_.parameter_bytes) {
      kind = Kind::parameter;
      load.offset = offset;
    }
  }
  emit_prepared(kind, load);
  for (int i = 0; i < load.elements; ++i) {
    write(targets[i], type.is_signed() ? extend(load.results[i], type) : load.results[i], type);
  }
}

void Translator::store(Opcode& opcode) {
  const Type type = take_type(opcode);
  Instruction store = access(opcode, operand(0), type);
  const std::span<const Operand> values = parts_of(operand(1), store.elements, store.elements);
  for (int i = 0; i < store.elements; ++i) store.sources[i] = read_bits(values[i], type);
  store.polls = false;
  emit_prepared(Kind::store, store);
}

void Translator::atomic(Opcode& opcode) {
  const Type type = take_type(opcode);
  const std::size_t first = opcode.name() == "atom" ? 1 : 0;
  Instruction atomic = access(opcode, operand(first), type);
  const Operation& update =
      operation(opcode.take_one({"add", "min", "max", "and", "or", "xor", "inc", "dec", "exch", "cas"}), type);
  if (atomic.elements != 1 || type.bits < 32) unsupported();
  atomic.function = update.function;
  for (std::size_t i = 1; i < update.sources.size(); ++i) atomic.sources[i] = read(operand(first + i), type);
  atomic.result_count = 1;
  atomic.sources[0] = atomic.results[0] = temporary(type.wide());
  atomic.polls = first == 1;
  emit_prepared(Kind::atomic, atomic);
  if (first == 1) write(operand(0), atomic.results[0], type);
}

void Translator::convert_address(Opcode& opcode) {
  if (take_type(opcode) != ptx::u64) unsupported();
  const bool from_generic = opcode.take("to");
  const Address start = generic_start(take_space(opcode));
  Slot address = read(operand(1), ptx::u64);
  if (start != 0) address = compute(from_generic ? "sub" : "add", ptx::u64, {address, constant(start, true)});
  write(operand(0), address, ptx::u64);
}

void Translator::test_address(Opcode& opcode) {
  const Space space = take_space(opcode);
  if (space != Space::global && generic_start(space) == 0) unsupported();
  const Slot region = compute("shr", ptx::u64, {read(operand(1), ptx::u64), constant(region_bits)});
  const bool global = space == Space::global;
  const Slot wanted = constant(global ? first_buffer_region : region_of(generic_start(space)), true);
  write(operand(0), compute(global ? "setp.ge" : "setp.eq", ptx::u64, {region, wanted}), ptx::pred);
}

}  // namespace rotor::emulator
