#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "sim/emulator/device.hpp"
#include "sim/emulator/module.hpp"
#include "tests/helpers/helpers.hpp"

namespace rotor::emulator {

// A kernel called k around the body. It starts with threadIdx.x in %r0, blockIdx.x in %r9, `out` in %rd0 and
// &out[threadIdx.x] in %rd1.
inline std::string kernel_text(const std::string& body, const std::string& before = "") {
  return ".version 8.8\n.target sm_75\n.address_size 64\n.file 1 \"/src/k.cu\"\n.file 2 \"/src/helper.h\"\n" + before +
         R"(
.visible .entry k(.param .u64 out) {
  .reg .pred %p<9>; .reg .b16 %h<9>; .reg .b32 %r<10>; .reg .b64 %rd<9>; .reg .f32 %f<9>; .reg .f64 %fd<9>;
  .shared .align 16 .b8 tile[8192];
  .loc 1 1 0
  ld.param.u64 %rd0, [out];
  mov.u32 %r0, %tid.x;
  mov.u32 %r9, %ctaid.x;
  mad.wide.u32 %rd1, %r0, 4, %rd0;
  .loc 1 2 0
)" + body +
         "\n  ret;\n}\n";
}

struct SmallKernel {
  explicit SmallKernel(const std::string& body, const std::string& before = "")
      : module(kernel_text(body, before)), kernel(module.compile("k")), device(module, 2) {}

  bool run(int threads, int blocks = 1, const LaunchOptions& options = {}) {
    return device.launch(kernel, {.grid = {blocks}, .block = {threads}}, {device.memory().map("out", out)}, options);
  }

  Fault fault(int threads, int blocks = 1, const LaunchOptions& options = {}) {
    try {
      run(threads, blocks, options);
    } catch (const Fault& caught) {
      return caught;
    }
    throw std::logic_error("the kernel did not fault");
  }

  Module module;
  Kernel kernel;
  Device device;
  std::vector<std::uint32_t> out = std::vector<std::uint32_t>(1024);
};

}  // namespace rotor::emulator
