#pragma once

#include <memory>

#include "sim/cardiac/tissue/precision.hpp"
#include "sim/check/source/binding.hpp"
#include "sim/check/source/nvcc.hpp"
#include "sim/emulator/module.hpp"
#include "sim/emulator/ptx/type.hpp"

namespace rotor::check {

// A parameter of a kernel, or a __constant__ or __device__ variable that it reads.
struct Input {
  std::string name;
  std::string variable;  // its symbol; empty for a parameter
  emulator::ptx::Type type;
  std::size_t bytes = 0;
  bool is_pointer = false;
  bool used = false;  // by the compiled code
  std::optional<Meaning> meaning;
};

struct UserKernel {
  std::string name;  // "step<float>"
  std::string symbol;
  int line = 0;
  int order = 0;  // in the source
  emulator::Kernel code;
  std::vector<Input> inputs;  // the parameters first
  cardiac::Precision precision = cardiac::Precision::f64;
  bool rounds_to_float = false;
  std::vector<int> launch_numbers;  // among the outline's launches

  bool takes(Quantity quantity) const;
  bool uses(Quantity quantity) const;
  bool reads(emulator::Special special) const;
  bool has(emulator::Instruction::Kind kind) const;
  bool is_empty() const;
  bool has_static_tile() const;
  bool has_dynamic_tile() const;
  std::vector<const Input*> unbound() const;
};

// From its first line to its closing brace, among the tokens of its file. Empty if a macro hides it.
Tokens definition_in(Tokens tokens, const UserKernel& kernel);

struct SkippedKernel {
  std::string name;
  std::string reason;
};

// A user's file, compiled, with its kernels' parameters bound by name.
struct Program {
  // Throws InputError at a limit, or if the PTX cannot be read.
  Program(SourceFile file, Compilation compiled, const Options& options);

  // The file itself or one of its headers, by its name without a folder. Empty if there is none.
  std::string_view text_of(std::string_view file) const;

  SourceFile source;
  Compilation compilation;
  emulator::Module module;
  std::vector<UserKernel> kernels;         // in the order of the source
  std::vector<SkippedKernel> unsupported;  // those that cannot be emulated
};

}  // namespace rotor::check
