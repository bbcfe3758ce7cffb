#include "sim/cardiac/kernels/assignment/launcher.hpp"

#include "rotor_build.hpp"
#include "sim/cardiac/kernels/assignment/version.hpp"
#include "sim/emulator/module.hpp"
#include "support/embedded.hpp"

namespace rotor::cardiac {
namespace {

const emulator::Module& assignment_module() {
  static const emulator::Module module(embedded("ptx/assignment.ptx"));
  return module;
}

}  // namespace

std::string emulation_unavailable_reason() {
  return ROTOR_HAS_CUDA ? "" : "this Rotor was built without CUDA, so it has no PTX to emulate";
}

EmulatedLauncher::EmulatedLauncher(int threads, Watcher watcher)
    : device_(assignment_module(), threads), watcher_(std::move(watcher)) {}

void EmulatedLauncher::unmap_all() {
  device_.memory().unmap_all();
  arrays_.clear();
}

void EmulatedLauncher::map(const char* name, std::span<std::byte> bytes) {
  arrays_.emplace_back(bytes, device_.memory().map(name, bytes));
}

emulator::Address EmulatedLauncher::address_of(const void* pointer) const {
  for (const auto& [bytes, start] : arrays_) {
    const std::size_t offset =
        reinterpret_cast<std::uintptr_t>(pointer) - reinterpret_cast<std::uintptr_t>(bytes.data());
    if (offset < bytes.size()) return start + offset;
  }
  return 0;
}

void EmulatedLauncher::launch(const std::string& kernel, const emulator::LaunchShape& shape,
                              const std::vector<emulator::Argument>& arguments) {
  auto found = kernels_.find(kernel);
  if (found == kernels_.end()) found = kernels_.emplace(kernel, assignment_module().compile(kernel)).first;
  device_.launch(found->second, shape, arguments,
                 watcher_ ? watcher_(found->second, shape, device_.memory()) : emulator::LaunchOptions{});
}

}  // namespace rotor::cardiac
