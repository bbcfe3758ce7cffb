#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "sim/emulator/kernel.hpp"

namespace rotor::emulator {

namespace ptx {
struct Unit;
}

// The output of `nvcc -ptx -lineinfo`, parsed. What is wrong with it, or too large, is an InputError.
class Module {
 public:
  explicit Module(std::string_view text);
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;
  ~Module();

  // As the source has them, without namespaces or parameters: "step", "step<float>".
  std::vector<std::string> kernel_names() const;
  // Takes such a name, with any of its namespaces, or the mangled one. Refuses, with its line, what this kernel uses
  // and the emulator lacks; the module's other kernels do not matter.
  Kernel compile(std::string_view name) const;

  const ptx::Unit& unit() const { return *unit_; }

 private:
  std::string text_;
  std::unique_ptr<const ptx::Unit> unit_;
};

// The name in the source of a function or variable.
std::string source_name(std::string_view mangled);

}  // namespace rotor::emulator
