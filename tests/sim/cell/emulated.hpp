#pragma once

#include "sim/cell/gpu/generator.hpp"
#include "sim/cell/kernels/pass.hpp"
#include "sim/emulator/device.hpp"
#include "sim/emulator/module.hpp"
#include "tests/helpers/workers.hpp"
#include "tests/sim/cell/host_sheet.hpp"

namespace rotor::cell {

// Runs the generated kernel in the emulator, which also stops at any access outside the arrays.
template <class Real>
HostSheet<Real> emulated(HostSheet<Real> host, std::initializer_list<int> launches,
                         std::optional<KernelShape> shape = {}) {
  const GeneratedKernel generated = generate_step_kernel(*host.model, sizeof(Real), !host.scar.empty(), shape);
  const emulator::Module module(compile_to_ptx(generated.source, 75));
  const emulator::Kernel kernel = module.compile("advance");
  emulator::Device device(module, 2);
  std::map<const void*, const void*> on_host;
  const auto place = [&]<class T>(std::vector<T>& values) {
    T* const address = std::bit_cast<T*>(device.memory().map("an array", values));
    on_host[address] = values.data();
    return address;
  };
  const auto fetch = [&](const Real* from, std::vector<Real>& to) {
    std::copy_n(static_cast<const Real*>(on_host[from]), to.size(), to.begin());
  };
  const auto by_value = [](const auto& values) {
    emulator::Argument argument(0);
    const auto bytes = std::as_bytes(std::span(values));
    argument.bytes.assign(bytes.begin(), bytes.end());
    return argument;
  };
  host.use(place, fetch, [&](Sheet<Real>& sheet) {
    Pass<Real> pass{sheet.scar, sheet.paced, 0, host.dt, static_cast<Real>(host.alpha), static_cast<Real>(host.pace),
                    host.n,     host.pitch};
    for (const int steps : launches) {
      pass.steps = steps;
      const auto [across, down] = generated.shape.grid(host.n, steps, sizeof(Real));
      device.launch(kernel, {{static_cast<int>(across), static_cast<int>(down)}, {generated.shape.threads}},
                    {by_value(sheet.states), by_value(sheet.next),
                     by_value(generated.uniforms<Real>(host.constants, host.dt)), pass});
      pass.time += steps * host.dt;
      std::swap(sheet.states, sheet.next);
    }
  });
  return host;
}

}  // namespace rotor::cell
