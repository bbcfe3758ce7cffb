// Branches, calls, barriers, and what the lanes of a warp do together.
#include <fmt/format.h>

#include "sim/emulator/compile/translator.hpp"
#include "sim/emulator/limits.hpp"
#include "sim/emulator/module.hpp"

namespace rotor::emulator {

int Translator::find_label(const Operand& label) const {
  for (int scope = statement_->scope; scope >= 0; scope = frame_->function.scopes[scope].parent) {
    const auto& labels = frame_->function.scopes[scope].labels;
    if (const auto found = labels.find(label.name); found != labels.end()) return found->second;
  }
  fail(fmt::format("there is no label {}", label.name));
}

Instruction& Translator::jump_to(int statement) {
  frame_->jumps.emplace_back(kernel_.code.size(), statement);
  return emit(Kind::branch);
}

void Translator::branch(Opcode& opcode) {
  opcode.ignore({"uni"});
  jump_to(find_label(operand(0)));
}

void Translator::branch_by_index(Opcode& opcode) {
  opcode.ignore({"idx", "uni"});
  const std::size_t table = find_label(operand(1));
  if (guard_ || table >= frame_->function.statements.size()) unsupported();
  const Slot index = read(operand(0), ptx::u32);
  std::uint64_t number = 0;
  for (const Operand& label : frame_->function.statements[table].operands) {
    const Slot chosen = compute("setp.eq", ptx::u32, {index, constant(number++)});
    Instruction& jump = jump_to(find_label(label));
    jump.guarded = true;
    jump.guard = chosen;
  }
  emit(Kind::trap);
}

void Translator::leave(Opcode& opcode) {
  opcode.ignore({"uni"});
  if (opcode.name() == "ret" && frame_->caller != nullptr) {
    jump_to(int(frame_->function.statements.size()));
  } else {
    emit(opcode.name() == "trap" ? Kind::trap : Kind::exit);
  }
}

void Translator::call(Opcode& opcode) {
  opcode.ignore({"uni"});
  if (!opcode.exhausted()) unsupported();
  const std::size_t name_at = operand(0).kind == Operand::Kind::list ? 1 : 0;
  const std::string_view name = operand(name_at).name;
  const auto found = unit_.function_index.find(name);
  if (found == unit_.function_index.end()) fail("the emulator does not support function pointers");
  if (name == "vprintf") return;
  if (name == "__assertfail") {
    emit(Kind::failed_assert);
    return;
  }

  Frame callee{
      .function = unit_.functions[found->second], .caller = frame_, .call_line = line_, .depth = frame_->depth + 1};
  if (!callee.function.defined) fail(fmt::format("the emulator does not support calls of {}", source_name(name)));
  for (const Frame* frame = frame_; frame != nullptr; frame = frame->caller) {
    if (&frame->function != &callee.function) continue;
    fail(fmt::format("the emulator does not support recursion, as in {}", source_name(name)));
  }
  if (callee.depth > max_nesting) fail(fmt::format("calls are nested more than {} deep", max_nesting));

  const auto bind = [&](const std::vector<ptx::Variable>& formals, std::size_t list) {
    if (formals.empty()) return;
    const std::span<const Operand> actuals = parts_of(operand(list), formals.size(), formals.size());
    for (std::size_t i = 0; i < formals.size(); ++i) {
      const std::optional<Symbol> actual = find_symbol(actuals[i].name);
      if (!actual || actual->space != Space::local) unsupported();
      callee.symbols[{-1, formals[i].name}] = *actual;
    }
  };
  bind(callee.function.results, 0);
  bind(callee.function.parameters, name_at + 1);
  if (guard_) {
    Instruction& skip = jump_to(int(statement_ - frame_->function.statements.data()) + 1);
    skip.guard_negated = !skip.guard_negated;
  }
  translate_function(callee);
  frame_ = callee.caller;
}

void Translator::barrier(Opcode& opcode) {
  if (opcode.take("warp")) return exchange(opcode);
  opcode.ignore({"cta", "aligned"});
  const bool reduces = opcode.take("red");
  if (!reduces && !opcode.take("sync")) unsupported();
  const Operand& number = operand(reduces ? 1 : 0);
  if (statement_->operands.size() != (reduces ? 3 : 1) || number.kind != Operand::Kind::number ||
      number.number.bits != 0) {
    fail("the emulator does not support barriers for a part of a block");
  }
  kernel_.warps_interleave = true;
  if (!reduces) {
    emit(Kind::barrier);
    return;
  }

  const Type type = take_type(opcode);
  const Slot vote = read(operand(2), ptx::pred), result = temporary(false);
  Instruction& barrier = emit(Kind::barrier);
  barrier.barrier_result = opcode.take("popc")  ? BarrierResult::count
                           : opcode.take("and") ? BarrierResult::all
                                                : BarrierResult::any;
  opcode.ignore({"or"});
  barrier.sources[0] = vote;
  barrier.results[0] = result;
  barrier.result_count = 1;
  write(operand(0), result, type);
}

void Translator::exchange(Opcode& opcode) {
  static const std::map<std::string_view, Exchange> exchanges{{"bar", Exchange::sync},
                                                              {"shfl.up", Exchange::shuffle_up},
                                                              {"shfl.down", Exchange::shuffle_down},
                                                              {"shfl.bfly", Exchange::shuffle_xor},
                                                              {"shfl.idx", Exchange::shuffle_index},
                                                              {"vote.all", Exchange::all},
                                                              {"vote.any", Exchange::any},
                                                              {"vote.uni", Exchange::uniform},
                                                              {"vote.ballot", Exchange::ballot},
                                                              {"match.any", Exchange::match_any},
                                                              {"match.all", Exchange::match_all},
                                                              {"redux", Exchange::reduce}};
  const Type type = opcode.take_last_type().value_or(ptx::u32);
  if (opcode.name() == "activemask") {
    Instruction& mask = emit(Kind::active_mask);
    mask.result_count = 1;
    return write(operand(0), mask.results[0] = temporary(false), type);
  }

  Instruction made{.element_bytes = std::uint8_t(type.bytes())};
  if (opcode.name() == "redux") {
    made.function = operation(opcode.take_one({"add", "min", "max", "and", "or", "xor"}), type).function;
  }
  const bool synchronises = opcode.take("sync");
  const auto found = exchanges.find(std::string(opcode.name()) + opcode.take_rest());
  const std::size_t count = statement_->operands.size();
  if (!synchronises || found == exchanges.end() || count > 5 || (type.wide() && opcode.name() != "match"))
    unsupported();
  made.exchange = found->second;
  made.address = read(operand(count - 1), ptx::u32);
  if (made.exchange == Exchange::sync) return emit_prepared(Kind::exchange, made);

  for (std::size_t i = 1; i + 1 < count; ++i) made.sources[i - 1] = read(operand(i), type);
  made.results = {temporary(false), temporary(false)};
  made.result_count = 2;
  emit_prepared(Kind::exchange, made);
  const std::span<const Operand> targets = parts_of(operand(0), 1, 2);
  for (std::size_t i = 0; i < targets.size(); ++i) write(targets[i], made.results[i], ptx::u32);
}

// Fences, prefetches and sleeps: a thread's accesses happen in order anyway, and no time passes.
void Translator::ignore(Opcode& opcode) { opcode.take_rest(); }

}  // namespace rotor::emulator
