#include <fmt/format.h>

#include "app/commands/commands.hpp"
#include "app/shell/desktop_window.hpp"
#include "render/shared_texture.hpp"
#include "sim/cardiac/kernels/kernel_table.hpp"
#include "sim/cardiac/kernels/kernels.hpp"
#include "sim/flow/loader.hpp"
#include "sim/gpu/driver.hpp"
#include "support/host.hpp"
#include "support/units.hpp"

namespace rotor::app {
namespace {

std::string describe_dataflow(const gpu::Device& gpu) {
  if (const std::string reason = flow::runtime_unavailable_reason(); !reason.empty()) return "replays: " + reason;
  std::string text = "runs";
  if (gpu.cuda_version < 12'040) text += ", on the whole card: green contexts need driver 550 or later";
  if (const std::string reason = flow::algebra_unavailable_reason(); !reason.empty())
    text += "; Cholesky replays: " + reason;
  return text;
}

void report(const Console& console) {
  const auto line = [&](const char* name, const std::string& value) {
    console.out << fmt::format("{:<9}{}\n", name, value);
  };
  const gpu::Device& gpu = gpu::device();
  line("Rotor", ROTOR_VERSION);
  line("CPU", fmt::format("{}, {} threads", processor_name(), available_threads()));
  line("SIMD", cardiac::simd_target());
  line("GPU", !gpu.available() ? "none: " + gpu.unavailable_reason
                               : fmt::format("{}, compute capability {:.1f}, {} multiprocessors, {}", gpu.name,
                                             gpu.capability / 10.0, gpu.multiprocessors, format_bytes(gpu.memory)));
  line("Driver", gpu.cuda_version == 0 ? "none" : "for CUDA " + gpu::format_cuda_version(gpu.cuda_version));
  line("Kernel", fmt::format("auto is {}", cardiac::find_kernel("auto").name));
  if (gpu.available()) line("Dataflow", describe_dataflow(gpu));
  try {
    const DesktopWindow hidden(WindowSize{64, 64}, false);
    line("OpenGL", fmt::format("{}, {}", reinterpret_cast<const char*>(glGetString(GL_RENDERER)),
                               reinterpret_cast<const char*>(glGetString(GL_VERSION))));
    const std::string reason =
        gpu.available() ? render::SharedTexture::unavailable_reason() : "there is no GPU to share with";
    line("Interop", reason.empty() ? "yes" : "no: " + reason);
  } catch (const std::runtime_error& error) {
    line("OpenGL", error.what());
    line("Interop", "no: there is no window");
  }
}

}  // namespace

void add_info_command(CLI::App& rotor, const Console& console) {
  rotor.add_subcommand("info", "Report the GPU, driver, SIMD target and interop")->callback([&console] {
    report(console);
  });
}

}  // namespace rotor::app
