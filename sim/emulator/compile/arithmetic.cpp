#include "sim/emulator/compile/translator.hpp"

namespace rotor::emulator {

int Translator::take_rounding(Opcode& opcode) {
  const std::string_view mode = opcode.take_one({"rn", "rz", "rm", "rp"});
  return mode == "rz" ? FE_TOWARDZERO : mode == "rm" ? FE_DOWNWARD : mode == "rp" ? FE_UPWARD : FE_TONEAREST;
}

void Translator::arithmetic(Opcode& opcode) {
  const Type type = take_type(opcode);
  const std::string_view name = opcode.name();
  if (type.is_float()) return float_arithmetic(opcode, type);
  if (name == "mul" || name == "mad" || name == "madc") return multiply(opcode, type);
  if (name == "addc" || name == "subc" || statement_->opcode.find(".cc") != std::string_view::npos) {
    return add_with_carry(opcode, type, name.starts_with("sub"), read(operand(1), type), read(operand(2), type));
  }
  if (name == "not" && type == ptx::pred) {
    return write(operand(0), compute("xor", type, {read(operand(1), type), constant(1)}), type);
  }

  const std::string full_name = std::string(name) + opcode.take_rest();
  const Operation& chosen = operation(full_name, type);
  if (statement_->operands.size() != chosen.sources.size() + 1) unsupported();
  std::vector<Slot> sources;
  for (std::size_t i = 0; i < chosen.sources.size(); ++i) {
    const bool is_count = (i == 1 && name.starts_with("sh")) || (i == 2 && name == "selp");
    sources.push_back(read(operand(i + 1), type.bits < 32 && !is_count ? type : chosen.sources[i]));
  }
  write(operand(0), compute(full_name, type, sources), type);
}

// Approximate instructions get the exact result, which lies within their stated error.
void Translator::float_arithmetic(Opcode& opcode, Type type) {
  const bool flush = opcode.take("ftz"), saturate = opcode.take("sat");
  const int rounding = take_rounding(opcode);
  opcode.ignore({"approx", "full"});
  const std::string name = std::string(opcode.name() == "mad" ? "fma" : opcode.name()) + opcode.take_rest();
  const Operation& chosen = operation(name, type);
  if (statement_->operands.size() != chosen.sources.size() + 1) unsupported();

  std::vector<Slot> sources;
  for (std::size_t i = 0; i < chosen.sources.size(); ++i) {
    const Slot source = read(operand(i + 1), chosen.sources[i]);
    sources.push_back(flush ? compute("flush", type, {source}) : source);
  }
  Slot result = compute(name, type, sources, rounding);
  if (flush) result = compute("flush", type, {result});
  if (saturate) result = compute("saturate", type, {result});
  write(operand(0), result, type);
}

void Translator::multiply(Opcode& opcode, Type type) {
  const std::string half(opcode.take_one({"lo", "hi", "wide"}));
  const Type product_type{type.kind, half == "wide" ? 2 * type.bits : type.bits};
  const Slot a = read(operand(1), type), b = read(operand(2), type);
  const bool carries = opcode.name() == "madc" || statement_->opcode.find(".cc") != std::string_view::npos;
  if (opcode.name() == "mad" && half == "lo" && !carries) {
    return write(operand(0), compute("mad.lo", type, {a, b, read(operand(3), type)}), type);
  }

  Slot product = compute(type.bits < 32 ? "mul.lo" : "mul." + half, type, {a, b});
  if (type.bits < 32 && half == "hi") product = compute("shr", type, {product, constant(type.bits)});
  if (opcode.name() == "mul") return write(operand(0), product, product_type);
  const Slot addend = read(operand(3), product_type);
  if (carries) return add_with_carry(opcode, type, false, product, addend);
  write(operand(0), compute("add", product_type, {product, addend}), product_type);
}

void Translator::add_with_carry(Opcode& opcode, Type type, bool subtract, Slot a, Slot b) {
  if (!carry_) carry_ = temporary(false);
  const Slot carry = opcode.name().ends_with('c') ? *carry_ : constant(0);
  const Slot result = compute(subtract ? "subc" : "addc", type, {a, b, carry});
  if (opcode.take("cc")) {
    compute(subtract ? "borrow" : "carry", type, {a, b, carry});
    kernel_.code.back().results[0] = *carry_;
  }
  write(operand(0), result, type);
}

void Translator::compare(Opcode& opcode) {
  static const std::map<std::string_view, std::string_view> unsigned_names{
      {".lo", ".lt"}, {".ls", ".le"}, {".hi", ".gt"}, {".hs", ".ge"}};
  const Type type = take_type(opcode), result_type = opcode.name() == "set" ? take_type(opcode) : ptx::pred;
  const bool flush = opcode.take("ftz");
  const std::string_view logic = opcode.take_one({"and", "or", "xor"});
  std::string test = opcode.take_rest();
  if (unsigned_names.contains(test)) test = unsigned_names.at(test);

  std::vector<Slot> sources{read(operand(1), type), read(operand(2), type)};
  for (Slot& source : sources) source = flush ? compute("flush", type, {source}) : source;
  const std::span<const Operand> targets = parts_of(operand(0), 1, 2);
  std::vector<Slot> results{compute("setp" + test, type, sources)};
  if (targets.size() == 2) results.push_back(compute("xor", ptx::pred, {results[0], constant(1)}));
  for (Slot& result : results) {
    if (!logic.empty()) result = compute(logic, ptx::pred, {result, read(operand(3), ptx::pred)});
    if (result_type == ptx::pred) continue;
    const std::uint32_t truth = result_type.is_float() ? std::bit_cast<std::uint32_t>(1.0F) : ~0U;
    result = compute("selp", ptx::u32, {constant(truth), constant(0), result});
  }
  for (std::size_t i = 0; i < targets.size(); ++i) write(targets[i], results[i], result_type);
}

}  // namespace rotor::emulator
