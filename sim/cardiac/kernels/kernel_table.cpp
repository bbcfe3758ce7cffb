#include "sim/cardiac/kernels/kernel_table.hpp"

#include <fmt/ranges.h>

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

const KernelInfo* emulation_of(std::string_view name) {
  for (const KernelInfo& kernel : kernel_table()) {
    if (kernel.is_emulated() && (kernel.emulates == name || kernel.name == name))
      return &kernel;
  }
  return nullptr;
}

bool runs_here(const KernelInfo& kernel) {
  return kernel.unavailable_reason(Precision::f32).empty() ||
         kernel.unavailable_reason(Precision::f64).empty();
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

void withdraw_kernel(std::string_view name) {
  registry().with([&](Registry& all) {
    std::erase_if(all.table,
                  [&](const KernelInfo& kernel) { return kernel.name == name; });
  });
}

const KernelInfo& find_kernel(std::string_view name) {
  if (name == "auto") name = gpu_backend().unavailable_reason().empty() ? "v5" : "cpu";
  std::string known;
  for (const KernelInfo& kernel : kernel_table()) {
    if (kernel.name == name) return kernel;
    if (!kernel.is_emulated()) known += kernel.name + ", ";
  }
  const KernelInfo* const withdrawn = registry().with([&](const Registry& all) {
    const auto last = std::ranges::find(all.entries.rbegin(), all.entries.rend(), name,
                                        &KernelInfo::name);
    return last != all.entries.rend() ? &*last : nullptr;
  });
  if (withdrawn != nullptr) return *withdrawn;
  refuse("there is no kernel '{}'; choose from {}auto", name, known);
}

const KernelInfo& require_kernel(std::string_view name, Precision precision) {
  const KernelInfo& kernel = find_kernel(name);
  if (const std::string reason = kernel.backend->unavailable_reason();
      !reason.empty()) {
    const KernelInfo* const emulated = emulation_of(kernel.name);
    const bool offer = emulated != nullptr && emulated->unavailable_reason().empty();
    refuse("kernel {} needs an NVIDIA GPU: {}{}", kernel.name, reason,
           offer ? fmt::format("; {} runs it on the CPU", emulated->name) : "");
  }
  if (const std::string reason = kernel.unavailable_reason(precision); !reason.empty())
    refuse("kernel {} cannot run: {}", kernel.name, reason);
  return kernel;
}

void require_speed(const KernelInfo& kernel) {
  if (kernel.is_emulated())
    refuse("{} has no speed to measure: its time would be the emulator's", kernel.name);
}

std::string emulated_name(std::string_view name) {
  if (const KernelInfo* kernel = emulation_of(name)) return kernel->name;
  std::vector<std::string> known;
  for (const KernelInfo& kernel : kernel_table()) {
    if (kernel.is_emulated()) known.push_back(kernel.emulates);
  }
  refuse("kernel {} cannot be emulated; choose from {}", name, fmt::join(known, ", "));
}

KernelTable offered_kernels() {
  KernelTable offered;
  for (const KernelInfo& kernel : kernel_table()) {
    if (kernel.is_emulated()) continue;
    const KernelInfo* const emulated = emulation_of(kernel.name);
    const bool stands_in =
        emulated != nullptr && !runs_here(kernel) && runs_here(*emulated);
    offered.emplace_back(stands_in ? *emulated : kernel);
  }
  return offered;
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
