#include "sim/cardiac/kernels/kernel_table.hpp"

#include <algorithm>
#include <array>

#include "rotor_build.hpp"
#include "sim/cardiac/kernels/kernels.hpp"
#include "sim/gpu/device.hpp"
#include "support/error.hpp"
#include "support/host.hpp"

#if ROTOR_HAS_CUDA
#define ROTOR_IF_CUDA(factory) factory
#else
#define ROTOR_IF_CUDA(factory) nullptr
#endif

namespace rotor::cardiac {
namespace {

using enum KernelInfo::Tuning;

constexpr std::array<KernelInfo, 7> versions{{
    {"serial", "Plain loops",
     "One thread walks the grid, once for diffusion and once for the reactions.",
     Place::host, none, false, make_serial},
    {"cpu", "Threads and SIMD",
     "Every core takes strips of the tissue through several steps while they are in "
     "its cache, a vector of cells at a "
     "time.",
     Place::host, cache_strip, false, make_cpu},
    {"v1", "A kernel for each loop",
     "Each loop of the serial code becomes a kernel with a thread for each cell: four "
     "launches a step.",
     Place::gpu, block, false, ROTOR_IF_CUDA(make_v1)},
    {"v2", "Fused",
     "The four kernels become one, so a step is one launch and its stages meet in the "
     "cache.",
     Place::gpu, block, false, ROTOR_IF_CUDA(make_v2)},
    {"v3", "Temporaries",
     "E and R stay in registers between the stages: each is loaded once and stored "
     "once.",
     Place::gpu, block, false, ROTOR_IF_CUDA(make_v3)},
    {"v4", "Shared-memory tile",
     "A block copies its tile and a halo into shared memory and reads neighbours "
     "there. Where the cache did that "
     "already, nothing is gained.",
     Place::gpu, block, true, ROTOR_IF_CUDA(make_v4)},
    {"v5", "Many steps a launch",
     "Cells stay in registers for many steps between trips to memory. The price is a "
     "wide halo that is computed twice.",
     Place::gpu, none, true, ROTOR_IF_CUDA(make_v5)},
}};

// Of a fixed size, so that a guest's arrival moves no entry.
struct Menu {
  Menu() { std::ranges::copy(versions, entries.begin()); }

  std::array<KernelInfo, 16> entries{};
  std::size_t size = versions.size();
};

Menu& menu() {
  static Menu the_menu;
  return the_menu;
}

}  // namespace

std::string KernelInfo::unavailable_reason(Precision precision) const {
  if (place == Place::gpu && !gpu::device().available())
    return gpu::device().unavailable_reason;
  return missing_requirement != nullptr ? missing_requirement(precision) : "";
}

std::span<const KernelInfo> kernel_table() {
  return kernel_menu().first(versions.size());
}
std::span<const KernelInfo> kernel_menu() {
  return std::span(menu().entries).first(menu().size);
}

void register_kernel(const KernelInfo& guest) {
  if (std::ranges::count(kernel_menu(), std::string_view(guest.name),
                         &KernelInfo::name) != 0)
    return;
  menu().entries.at(menu().size) = guest;
  ++menu().size;
}

const KernelInfo& find_kernel(std::string_view name) {
  if (name == "auto") name = gpu::device().available() ? "v5" : "cpu";
  std::string known;
  for (const KernelInfo& version : kernel_menu()) {
    if (version.name == name) return version;
    known += fmt::format("{}, ", version.name);
  }
  refuse("there is no kernel '{}'; choose from {}auto", name, known);
}

const KernelInfo& require_kernel(std::string_view name, Precision precision) {
  const KernelInfo& version = find_kernel(name);
  if (version.place == Place::gpu)
    gpu::require_device(fmt::format("kernel {}", version.name));
  if (const std::string reason = version.unavailable_reason(precision);
      !reason.empty()) {
    refuse("kernel {} cannot run: {}", version.name, reason);
  }
  return version;
}

int threads_used(const Setup& setup) {
  if (find_kernel(setup.kernel).tuning != cache_strip) return 1;
  return setup.threads > 0 ? setup.threads : available_threads();
}

}  // namespace rotor::cardiac
