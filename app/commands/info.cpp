#include "app/commands/commands.hpp"
#include "sim/gpu/device.hpp"

namespace rotor::app {

void add_info_command(CLI::App& rotor, const Console& console) {
  rotor.add_subcommand("info", "Report the GPU")->callback([&console] {
    const gpu::Device& device = gpu::device();
    console.out << "GPU: " << (device.available() ? device.name : device.unavailable_reason) << '\n';
  });
}

}  // namespace rotor::app
