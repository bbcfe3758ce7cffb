// Finds what a name stands for, and gives variables their places when they are first used.
#include <fmt/format.h>

#include "sim/emulator/compile/translator.hpp"
#include "sim/emulator/limits.hpp"
#include "sim/emulator/module.hpp"

namespace rotor::emulator {
namespace {

std::size_t align_up(std::size_t offset, std::size_t alignment) {
  return (offset + alignment - 1) / alignment * alignment;
}

Placement place(const ptx::Variable& variable, std::size_t& used) {
  const std::size_t offset = align_up(used, variable.alignment);
  used = offset + variable.bytes;
  return {source_name(variable.name), offset, variable.bytes};
}

const ptx::Variable* declaration_in(const ptx::Scope& scope, std::string_view name) {
  auto found = scope.variables.find(name);
  if (found != scope.variables.end()) return &found->second;
  found = scope.variables.find(name.substr(0, name.find_last_not_of("0123456789") + 1));
  return found != scope.variables.end() && found->second.numbered ? &found->second : nullptr;
}

}  // namespace

std::optional<Translator::Symbol> Translator::find_symbol(std::string_view name) {
  for (int scope = statement_->scope;; scope = frame_->function.scopes[scope].parent) {
    if (const auto known = frame_->symbols.find({scope, name}); known != frame_->symbols.end()) return known->second;
    if (scope < 0) break;
    if (const ptx::Variable* variable = declaration_in(frame_->function.scopes[scope], name)) {
      return frame_->symbols[{scope, name}] = define(*variable);
    }
  }
  const auto found = unit_.variable_index.find(name);
  if (found == unit_.variable_index.end()) return {};
  const ptx::Variable& variable = unit_.variables[found->second];
  if (variable.space == ".shared") return define(variable);
  if (variable.external) fail(fmt::format("{} is defined in another file", source_name(name)));
  return Symbol{.space = variable.space == ".const" ? Space::constant : Space::global,
                .address = region_start(first_buffer_region + found->second)};
}

Translator::Symbol Translator::define(const ptx::Variable& variable) {
  if (!variable.type) unsupported();
  if (variable.space == ".reg") return {.slot = temporary(variable.type->wide())};

  // The arguments of a call lie in the thread's local memory too.
  if (variable.space == ".local" || variable.space == ".param") {
    const Placement placement = place(variable, kernel_.local_bytes);
    if (kernel_.local_bytes > max_local_bytes) {
      fail(fmt::format("a thread needs more than the emulator's {} KiB of local memory", max_local_bytes >> 10));
    }
    return {.space = Space::local, .address = placement.offset};
  }

  if (variable.space != ".shared") unsupported();
  if (const auto known = shared_.find(&variable); known != shared_.end()) return known->second;
  if (variable.external) {
    dynamic_shared_alignment_ = std::max(dynamic_shared_alignment_, variable.alignment);
    kernel_.shared_variables.push_back({.name = source_name(variable.name)});
    return shared_[&variable] = {.space = Space::shared, .dynamic_shared = true};
  }
  kernel_.shared_variables.push_back(place(variable, kernel_.static_shared_bytes));
  if (kernel_.static_shared_bytes > max_shared_bytes) {
    fail(fmt::format("a block needs more than {} KiB of shared memory", max_shared_bytes >> 10));
  }
  return shared_[&variable] = {.space = Space::shared, .address = kernel_.shared_variables.back().offset};
}

void Translator::place_parameters(Frame& frame) {
  for (const ptx::Variable& parameter : frame.function.parameters) {
    if (!parameter.type) fail(fmt::format("the emulator does not support the type of {}", parameter.name));
    kernel_.parameters.push_back(place(parameter, kernel_.parameter_bytes));
    if (kernel_.parameter_bytes > max_parameter_bytes) {
      fail(fmt::format("the parameters take more than {} bytes", max_parameter_bytes));
    }
    frame.symbols[{-1, parameter.name}] = {
        .space = Space::parameter, .address = region_start(parameter_region) + kernel_.parameters.back().offset};
  }
}

void Translator::place_dynamic_shared() {
  const std::size_t start = kernel_.static_shared_bytes =
      align_up(kernel_.static_shared_bytes, dynamic_shared_alignment_);
  for (Placement& variable : kernel_.shared_variables) {
    if (variable.bytes == 0) variable.offset = start;
  }
  for (const Slot slot : dynamic_shared_addresses_) {
    Register& address = kernel_.constants[slot.index];
    register_functions().fill(address, (slot.wide ? address.wide[0] : address.narrow[0]) + start, slot.wide);
  }
}

}  // namespace rotor::emulator
