#include "sim/cardiac/kernels/kernel_table.hpp"

#include <algorithm>
#include <list>

#include "sim/cardiac/kernels/cpu_options.hpp"
#include "support/host.hpp"
#include "support/synchronized.hpp"

namespace rotor::cardiac {
namespace {

struct Registry {
  Registry() {
    for (KernelInfo& kernel : built_in_kernels()) add(std::move(kernel));
  }

  void add(KernelInfo kernel) {
    const KernelInfo& added = entries.emplace_back(std::move(kernel));
    const auto old = std::ranges::find(table, added.name, &KernelInfo::name);
    (old != table.end() ? *old : table.emplace_back(added)) = added;
  }

  std::list<KernelInfo> entries;  // replaced ones too, which a simulation may still use
  KernelTable table;
};

Synchronized<Registry>& registry() {
  static Synchronized<Registry> the_registry;
  return the_registry;
}

}  // namespace

std::string KernelInfo::unavailable_reason(Precision precision) const {
  const std::string reason = backend->unavailable_reason();
  return reason.empty() && missing_requirement ? missing_requirement(precision)
                                               : reason;
}

bool KernelInfo::has_option(const KernelOption& option) const {
  return std::ranges::count(options, &option) != 0;
}

KernelTable kernel_table() {
  return registry().with([](const Registry& all) { return all.table; });
}

void register_kernel(KernelInfo kernel) {
  registry().with([&](Registry& all) { all.add(std::move(kernel)); });
}

const KernelInfo& find_kernel(std::string_view name) {
  if (name == "auto") name = gpu_backend().unavailable_reason().empty() ? "v5" : "cpu";
  std::string known;
  for (const KernelInfo& kernel : kernel_table()) {
    if (kernel.name == name) return kernel;
    known += kernel.name + ", ";
  }
  refuse("there is no kernel '{}'; choose from {}auto", name, known);
}

const KernelInfo& require_kernel(std::string_view name, Precision precision) {
  const KernelInfo& kernel = find_kernel(name);
  if (const std::string reason = kernel.backend->unavailable_reason(); !reason.empty())
    refuse("kernel {} needs an NVIDIA GPU: {}", kernel.name, reason);
  if (const std::string reason = kernel.unavailable_reason(precision); !reason.empty())
    refuse("kernel {} cannot run: {}", kernel.name, reason);
  return kernel;
}

bool can_run(const Setup& setup) {
  return std::ranges::any_of(kernel_table(), [&](const KernelInfo& kernel) {
    return kernel.name == setup.kernel &&
           kernel.unavailable_reason(setup.precision).empty();
  });
}

int threads_used(const Setup& setup) {
  if (!find_kernel(setup.kernel).has_option(threads_option)) return 1;
  return setup.get(threads_option) > 0 ? setup.get(threads_option)
                                       : available_threads();
}

}  // namespace rotor::cardiac
