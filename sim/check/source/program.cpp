#include "sim/check/source/program.hpp"

#include <algorithm>

#include "sim/check/limits.hpp"
#include "sim/emulator/ptx/syntax.hpp"

namespace rotor::check {
namespace {
namespace ptx = emulator::ptx;
using emulator::Instruction;

std::string plain_name(const std::string& name) { return name.substr(0, name.find('<')); }

// Of overloads, the one with as many parameters that begins nearest.
const KernelDefinition* definition_of(const UserKernel& kernel, const Outline& outline) {
  const KernelDefinition* best = nullptr;
  for (const KernelDefinition& each : outline.kernels) {
    if (each.name != plain_name(kernel.name) || each.parameters.size() != kernel.code.parameters.size()) continue;
    if (best == nullptr || std::abs(each.line - kernel.line) < std::abs(best->line - kernel.line)) best = &each;
  }
  return best;
}

bool is_read(const emulator::Placement& parameter, const emulator::Kernel& code) {
  return std::ranges::any_of(code.code, [&](const Instruction& instruction) {
    if (instruction.kind == Instruction::Kind::load) return instruction.space == emulator::Space::parameter;
    return instruction.kind == Instruction::Kind::parameter && instruction.offset - parameter.offset < parameter.bytes;
  });
}

bool mentions(const ptx::Function& function, std::string_view name) {
  return std::ranges::any_of(function.statements, [&](const ptx::Statement& statement) {
    return std::ranges::any_of(statement.operands, [&](const ptx::Operand& operand) {
      return operand.name == name || (!operand.parts.empty() && operand.parts[0].name == name);
    });
  });
}

void bind(Input& input, const Options& options) {
  if (input.bytes != static_cast<std::size_t>(input.type.bytes())) return;  // a struct or an array
  if (const auto given = options.bindings.find(input.name); given != options.bindings.end()) {
    input.meaning = parse_binding(given->first, given->second);
  } else if (const auto quantity = quantity_named(input.name, input.is_pointer)) {
    input.meaning = {*quantity};
  } else if (const auto array = quantity_named(input.name, true); array && input.type == ptx::u64) {
    input.meaning = {*array};  // a pointer under a typedef
  }
  if (input.meaning && is_array(input.meaning->quantity) && (input.type != ptx::u64 || !input.variable.empty()))
    input.meaning.reset();
}

void add_parameters(UserKernel& kernel, const ptx::Function& function, const KernelDefinition* definition,
                    const Options& options) {
  for (std::size_t i = 0; i < function.parameters.size(); ++i) {
    const Parameter declared = definition != nullptr ? definition->parameters[i] : Parameter{fmt::format("#{}", i + 1)};
    Input input{.name = declared.name,
                .type = *function.parameters[i].type,
                .bytes = kernel.code.parameters[i].bytes,
                .is_pointer = declared.pointer_depth > 0,
                .used = is_read(kernel.code.parameters[i], kernel.code)};
    if (declared.pointer_depth > 1 && input.used) {
      refuse("{}:{}: {} is an array of rows, and Rotor passes flat arrays of (n + 2) x (m + 2)", kernel.code.file,
             kernel.line, input.name);
    }
    bind(input, options);
    kernel.inputs.push_back(std::move(input));
  }
}

// A __constant__ variable with no value in the source gets one from the host code, which is not run.
void add_variables(UserKernel& kernel, const ptx::Function& function, const ptx::Unit& unit, const Options& options) {
  for (const ptx::Variable& variable : unit.variables) {
    if (variable.space == ".shared" || !variable.type || !mentions(function, variable.name)) continue;
    Input input{emulator::source_name(variable.name), std::string(variable.name), *variable.type, variable.bytes};
    input.used = true;
    bind(input, options);
    if (input.meaning || (variable.space == ".const" && variable.initial.empty())) kernel.inputs.push_back(input);
  }
}

cardiac::Precision precision_of(const emulator::Kernel& code) {
  int widest = 0;
  for (const Instruction& instruction : code.code) {
    if (instruction.space == emulator::Space::global) widest = std::max<int>(widest, instruction.element_bytes);
  }
  return widest == sizeof(float) ? cardiac::Precision::f32 : cardiac::Precision::f64;
}

UserKernel read_kernel(const Program& program, const ptx::Function& function, const Options& options) {
  UserKernel kernel{.name = emulator::source_name(function.name),
                    .symbol = std::string(function.name),
                    .line = function.locations.empty() ? 0 : function.locations.front().line,
                    .code = program.module.compile(function.name)};
  if (kernel.code.file == compiled_name) kernel.code.file = program.source.name();
  const Outline& outline = program.compilation.outline;
  const KernelDefinition* const definition = definition_of(kernel, outline);
  if (definition != nullptr) kernel.order = static_cast<int>(definition - outline.kernels.data());
  add_parameters(kernel, function, definition, options);
  add_variables(kernel, function, program.module.unit(), options);
  kernel.precision = precision_of(kernel.code);
  kernel.rounds_to_float = std::ranges::any_of(function.statements, [](const ptx::Statement& statement) {
    return statement.opcode.ends_with(".f32.f64") || statement.opcode == "ld.param.f32";
  });
  for (int i = 0; i < std::ssize(outline.launches); ++i) {
    if (outline.launches[i].kernel == plain_name(kernel.name)) kernel.launch_numbers.push_back(i);
  }
  return kernel;
}

}  // namespace

bool UserKernel::takes(Quantity quantity) const {
  return std::ranges::any_of(inputs,
                             [&](const Input& input) { return input.meaning && input.meaning->quantity == quantity; });
}

bool UserKernel::uses(Quantity quantity) const {
  return std::ranges::any_of(
      inputs, [&](const Input& input) { return input.used && input.meaning && input.meaning->quantity == quantity; });
}

bool UserKernel::reads(emulator::Special special) const {
  return std::ranges::any_of(code.code, [&](const Instruction& instruction) {
    return instruction.kind == Instruction::Kind::special && instruction.special == special;
  });
}

bool UserKernel::has(Instruction::Kind kind) const {
  return std::ranges::count(code.code, kind, &Instruction::kind) != 0;
}

bool UserKernel::is_empty() const {
  return !has(Instruction::Kind::store) && !has(Instruction::Kind::atomic) && !has(Instruction::Kind::branch);
}

bool UserKernel::has_static_tile() const { return code.static_shared_bytes > 0; }

bool UserKernel::has_dynamic_tile() const {
  return std::ranges::count(code.shared_variables, 0U, &emulator::Placement::bytes) != 0;
}

std::vector<const Input*> UserKernel::unbound() const {
  std::vector<const Input*> found;
  for (const Input& input : inputs) {
    if (input.used && !input.meaning) found.push_back(&input);
  }
  return found;
}

Tokens definition_in(Tokens tokens, const UserKernel& kernel) {
  const auto name = std::ranges::find_if(
      tokens, [&](const Token& token) { return token.line >= kernel.line && token == plain_name(kernel.name); });
  if (name == tokens.end() || name->line != kernel.line) return {};
  auto first = name;
  while (first != tokens.begin() && first[-1] != ";" && first[-1] != "}" && first[-1] != "{") --first;
  const std::size_t close =
      closing_bracket(tokens, std::ranges::find(name, tokens.end(), "{", &Token::text) - tokens.begin());
  return close < tokens.size() ? Tokens(first, tokens.begin() + close + 1) : Tokens();
}

Program::Program(SourceFile file, Compilation compiled, const Options& options)
    : source(std::move(file)), compilation(std::move(compiled)), module(compilation.ptx) {
  if (module.kernel_names().size() > max_kernels) refuse("it has more than the limit of {} kernels", max_kernels);
  for (const ptx::Function& function : module.unit().functions) {
    if (!function.is_kernel || !function.defined) continue;
    try {
      kernels.push_back(read_kernel(*this, function, options));
    } catch (const InputError& error) {
      std::string reason = error.what();
      if (reason.starts_with(compiled_name)) reason.replace(0, compiled_name.size(), source.name());
      unsupported.push_back({emulator::source_name(function.name), reason});
    }
  }
  std::ranges::stable_sort(kernels, {}, &UserKernel::order);
  for (const KernelDefinition& definition : compilation.outline.kernels) {
    const auto compiled_from_it = [&](const std::string& name) { return plain_name(name) == definition.name; };
    if (std::ranges::none_of(module.kernel_names(), compiled_from_it))
      unsupported.push_back({definition.name, "nothing in the file launches it, so the compiler left it out"});
  }
}

std::string_view Program::text_of(std::string_view file) const {
  if (file == source.name()) return source.text;
  const auto header = std::ranges::find(compilation.headers, file, &SourceFile::name);
  return header != compilation.headers.end() ? header->text : std::string_view();
}

}  // namespace rotor::check
