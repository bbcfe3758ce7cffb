#pragma once

#include <functional>
#include <vector>

#include "sim/cardiac/kernels/stepper.hpp"

namespace rotor::cardiac {

struct KernelInfo {
  std::string name;
  std::string title;
  std::string idea;  // what it adds to the version before it
  const Backend* backend;
  std::function<std::unique_ptr<Stepper>(const Setup&)> make;
  const ShapeOptions* shape = nullptr;
  std::vector<const KernelOption*> options = {};  // besides its shape
  bool draws = false;  // its last launch can write the window's texture
  bool benchmarked_by_default = true;
  // What it lacks though its back end is there, or nothing.
  std::function<std::string(Precision)> missing_requirement = nullptr;
  // For a diff: its main file under sim/cardiac/kernels, and the version that it was
  // made from. Either may be empty.
  std::string source = {};
  std::string builds_on = {};
  // The GPU version whose PTX it runs on the processor. No speed is claimed for such a
  // kernel.
  std::string emulates = {};
  // Its kernels' source, if it comes from a user's file. It then knows nothing of
  // scars.
  std::shared_ptr<const std::string> users_text = nullptr;

  bool is_a_users() const { return users_text != nullptr; }
  bool is_emulated() const { return !emulates.empty(); }
  // "v3" for both v3 and its emulation.
  const std::string& version() const { return is_emulated() ? emulates : name; }

  // Empty if this computer can run it.
  std::string unavailable_reason(Precision precision = Precision::f32) const;
  bool has_option(const KernelOption& option) const;
};

// What the menus, the benchmarks and the tests read: the built-in kernels, from slowest
// to fastest on each back end, the emulated ones, and those that were registered. An
// entry stays valid for as long as the program runs.
using KernelTable = std::vector<std::reference_wrapper<const KernelInfo>>;
KernelTable kernel_table();
std::vector<KernelInfo> built_in_kernels();
// From any thread, at any time. It takes the place of a kernel of the same name.
void register_kernel(KernelInfo kernel);
// Takes it out of the table. It can still be found, for a simulation that runs it.
void withdraw_kernel(std::string_view name);

// "auto" is the fastest at hand. Throws InputError for an unknown name.
const KernelInfo& find_kernel(std::string_view name);
// Also throws if this computer cannot run it.
const KernelInfo& require_kernel(std::string_view name,
                                 Precision precision = Precision::f32);
// Throws InputError for one that has no speed of its own.
void require_speed(const KernelInfo& kernel);
// "v4-emulated" for "v4" or for itself. Throws InputError if the kernel cannot be
// emulated.
std::string emulated_name(std::string_view name);
// What a menu shows: the table, where an emulated version stands in for each that
// cannot run, and is otherwise left out.
KernelTable offered_kernels();
// Whether its kernel is known and can run here.
bool can_run(const Setup& setup);
// How many of the processor's threads a setup keeps busy.
int threads_used(const Setup& setup);

}  // namespace rotor::cardiac
