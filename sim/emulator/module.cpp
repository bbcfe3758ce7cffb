#include "sim/emulator/module.hpp"

#include <cxxabi.h>
#include <fmt/ranges.h>

#include <cstdlib>

#include "sim/emulator/compile/passes.hpp"
#include "sim/emulator/limits.hpp"
#include "sim/emulator/ptx/syntax.hpp"
#include "support/error.hpp"

namespace rotor::emulator {
namespace {

// With its namespaces, but with no return type and no parameters.
std::string qualified_name(std::string_view mangled) {
  std::string text(mangled);
  const std::unique_ptr<char, void (*)(void*)> demangled(
      text.starts_with("_Z") ? abi::__cxa_demangle(text.c_str(), nullptr, nullptr, nullptr) : nullptr, std::free);
  if (!demangled) return text;

  std::string name;
  int parentheses = 0, angles = 0;
  for (const char c : std::string_view(demangled.get())) {
    if (angles == 0 && (c == '(' || c == ')')) {
      parentheses += c == '(' ? 1 : -1;
    } else if (parentheses == 0) {
      angles += c == '<' ? 1 : c == '>' ? -1 : 0;
      name += c;
      if (angles == 0 && c == ' ') name.clear();
    }
  }
  return name;
}

bool is_called(const ptx::Function& function, std::string_view name) {
  return function.name == name || ("::" + qualified_name(function.name)).ends_with("::" + std::string(name));
}

}  // namespace

Module::Module(std::string_view text) {
  if (text.size() > max_ptx_bytes) refuse("the PTX is larger than the emulator's limit of {} MiB", max_ptx_bytes >> 20);
  text_ = text;
  unit_ = std::make_unique<ptx::Unit>(ptx::parse(text_));
}

Module::~Module() = default;

std::vector<std::string> Module::kernel_names() const {
  std::vector<std::string> names;
  for (const ptx::Function& function : unit_->functions) {
    if (function.is_kernel && function.defined) names.push_back(source_name(function.name));
  }
  return names;
}

Kernel Module::compile(std::string_view name) const {
  std::vector<const ptx::Function*> matches;
  for (const ptx::Function& function : unit_->functions) {
    if (function.is_kernel && function.defined && is_called(function, name)) {
      matches.push_back(&function);
    }
  }
  if (matches.empty()) refuse("there is no kernel called {}; there are: {}", name, fmt::join(kernel_names(), ", "));
  if (matches.size() > 1) {
    refuse("several kernels are called {}; name one as {} or {}", name, matches[0]->name, matches[1]->name);
  }
  Kernel kernel = translate(*unit_, *matches.front());
  order_blocks(kernel);
  allocate_registers(kernel);
  return kernel;
}

std::string source_name(std::string_view mangled) {
  const std::string name = qualified_name(mangled);
  const std::size_t scope = name.rfind("::", name.find('<'));
  return scope == std::string::npos ? name : name.substr(scope + 2);
}

}  // namespace rotor::emulator
