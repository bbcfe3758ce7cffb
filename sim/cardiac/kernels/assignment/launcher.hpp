#pragma once

#include <functional>
#include <map>
#include <string>

#include "sim/cardiac/tissue/tissue.hpp"
#include "sim/emulator/device.hpp"

namespace rotor::cardiac {

// Launches the assignment's kernels in the emulator, on a tissue in the host's memory.
class EmulatedLauncher {
 public:
  // Says how to run a launch, just before it.
  using Watcher = std::function<emulator::LaunchOptions(const emulator::Kernel&, const emulator::LaunchShape&,
                                                        const emulator::Memory&)>;

  explicit EmulatedLauncher(int threads, Watcher watcher);

  // Forgets the arrays that were mapped.
  void unmap_all();
  // Lets kernels reach the whole of the array whose cell (0, 0) is at `origin`.
  template <class T>
  void map(const char* name, T* origin, const Tissue& tissue) {
    if (origin != nullptr)
      map(name, std::as_writable_bytes(std::span(origin - tissue.origin_offset(), tissue.padded_cells())));
  }

  template <class T>
  emulator::Argument argument(T value) const {
    if constexpr (std::is_pointer_v<T>) {
      return address_of(value);
    } else {
      return value;
    }
  }
  void launch(const std::string& kernel, const emulator::LaunchShape& shape,
              const std::vector<emulator::Argument>& arguments);

 private:
  void map(const char* name, std::span<std::byte> bytes);
  emulator::Address address_of(const void* pointer) const;

  emulator::Device device_;
  Watcher watcher_;
  std::map<std::string, emulator::Kernel> kernels_;
  std::vector<std::pair<std::span<std::byte>, emulator::Address>> arrays_;
};

}  // namespace rotor::cardiac
