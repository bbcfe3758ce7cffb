#include "sim/emulator/compile/translator.hpp"

#include <filesystem>

#include "sim/emulator/compile/passes.hpp"
#include "sim/emulator/limits.hpp"
#include "sim/emulator/module.hpp"
#include "support/error.hpp"

namespace rotor::emulator {

Kernel translate(const ptx::Unit& unit, const ptx::Function& entry) { return Translator(unit, entry).finish(); }

Translator::Translator(const ptx::Unit& unit, const ptx::Function& entry) : unit_(unit) {
  kernel_.name = source_name(entry.name);
  kernel_.file = "PTX";
  if (!entry.locations.empty() && unit.files.contains(entry.locations.front().file)) {
    main_file_ = entry.locations.front().file;
    kernel_.file = std::filesystem::path(unit.files.at(main_file_)).filename();
    line_ = entry.locations.front().line;
  }
  kernel_.max_threads = entry.max_threads > 0 ? int(entry.max_threads) : max_block_threads;
  constant(0, true);

  Frame frame{.function = entry, .call_line = line_};
  place_parameters(frame);
  translate_function(frame);
  emit(Kind::exit);
  place_dynamic_shared();
}

void Translator::translate_function(Frame& frame) {
  std::vector<int> starts;
  for (const ptx::Statement& statement : frame.function.statements) {
    starts.push_back(int(kernel_.code.size()));
    frame_ = &frame;
    statement_ = &statement;
    translate_statement();
  }
  starts.push_back(int(kernel_.code.size()));
  for (const auto& [branch, statement] : frame.jumps) kernel_.code[branch].target = starts[statement];
  guard_.reset();
}

void Translator::translate_statement() {
  using Translate = void (Translator::*)(Opcode&);
  static const std::map<std::string_view, Translate> translations{{"mov", &Translator::move},
                                                                  {"cvt", &Translator::convert},
                                                                  {"setp", &Translator::compare},
                                                                  {"set", &Translator::compare},
                                                                  {"ld", &Translator::load},
                                                                  {"ldu", &Translator::load},
                                                                  {"st", &Translator::store},
                                                                  {"atom", &Translator::atomic},
                                                                  {"red", &Translator::atomic},
                                                                  {"cvta", &Translator::convert_address},
                                                                  {"isspacep", &Translator::test_address},
                                                                  {"bra", &Translator::branch},
                                                                  {"brx", &Translator::branch_by_index},
                                                                  {"ret", &Translator::leave},
                                                                  {"exit", &Translator::leave},
                                                                  {"trap", &Translator::leave},
                                                                  {"call", &Translator::call},
                                                                  {"bar", &Translator::barrier},
                                                                  {"barrier", &Translator::barrier},
                                                                  {"shfl", &Translator::exchange},
                                                                  {"vote", &Translator::exchange},
                                                                  {"match", &Translator::exchange},
                                                                  {"redux", &Translator::exchange},
                                                                  {"activemask", &Translator::exchange},
                                                                  {"membar", &Translator::ignore},
                                                                  {"fence", &Translator::ignore},
                                                                  {"prefetch", &Translator::ignore},
                                                                  {"nanosleep", &Translator::ignore}};

  if (statement_->opcode == ".branchtargets") return;
  line_ = source_line();
  if (++statements_ > max_instructions) fail(fmt::format("the kernel has more than {} instructions", max_instructions));
  const std::size_t start = statement_start_ = kernel_.code.size();
  guard_.reset();
  if (statement_->guard) guard_ = read_bits({.name = statement_->guard->name}, ptx::pred);

  Opcode opcode(statement_->opcode);
  const auto found = translations.find(opcode.name());
  (this->*(found == translations.end() ? &Translator::arithmetic : found->second))(opcode);
  if (!opcode.exhausted()) unsupported();

  if (opcode.name() == "call" || kernel_.code.size() == start) return;
  const auto made = std::span(kernel_.code).subspan(start);
  const auto main = std::ranges::find_if(made, [](const Instruction& part) { return part.kind >= Kind::load; });
  (main == made.end() ? made.back() : *main).observed = true;
}

// The innermost place in the kernel's own file, of those that the statement is inlined through.
int Translator::source_line() const {
  if (main_file_ < 0) return statement_->ptx_line;
  int at = statement_->location;
  for (int depth = 0; at >= 0 && depth < max_nesting; ++depth) {
    const ptx::Location& location = frame_->function.locations[at];
    // Line 0 marks what the compiler has moved or made up.
    if (location.file == main_file_) return location.line != 0 ? location.line : line_;
    at = location.inlined_at;
  }
  return frame_->caller != nullptr ? frame_->call_line : line_;
}

Instruction& Translator::emit(Kind kind) {
  if (kernel_.code.size() > 4 * max_instructions)
    fail(fmt::format("the kernel has more than {} instructions", max_instructions));
  return kernel_.code.emplace_back(Instruction{.kind = kind,
                                               .guarded = guard_.has_value(),
                                               .guard_negated = guard_ && statement_->guard->negated,
                                               .guard = guard_.value_or(Slot{}),
                                               .line = line_});
}

void Translator::fail(std::string_view problem) const { refuse("{}:{}: {}", kernel_.file, line_, problem); }

void Translator::unsupported() const {
  fail(fmt::format("the emulator does not support the instruction {}", statement_->opcode.substr(0, 100)));
}

ptx::Type Translator::take_type(Opcode& opcode) const {
  const std::optional<Type> type = opcode.take_last_type();
  if (!type) unsupported();
  return *type;
}

}  // namespace rotor::emulator
