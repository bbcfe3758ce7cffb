#include "sim/check/run/emulation.hpp"

#include <set>

#include "sim/check/limits.hpp"

namespace rotor::check {
namespace {

constexpr std::array arrays_in_order{Quantity::e, Quantity::e_prev, Quantity::r};

}  // namespace

void Emulation::launch(const Call& call, const Arrays& arrays, const Adjust& adjust) {
  emulator::Memory& memory = device_.memory();
  memory.unmap_all();
  std::array<emulator::Address, arrays_in_order.size()> addresses{};
  for (const Quantity array : arrays_in_order)
    addresses.at(static_cast<int>(array)) = memory.map(name_of(array), arrays.bytes(array));

  std::vector<emulator::Argument> parameters;
  for (const Argument& argument : call.arguments) {
    const auto bytes = std::as_bytes(std::span(argument.bytes));
    if (!argument.variable.empty()) {
      const std::span<std::byte> variable = memory.variable(emulator::source_name(argument.variable));
      std::ranges::copy(bytes.first(std::min(bytes.size(), variable.size())), variable.begin());
    } else if (argument.array >= 0) {
      parameters.emplace_back(addresses.at(argument.array));
    } else {
      parameters.emplace_back(0).bytes.assign(bytes.begin(), bytes.end());
    }
  }
  emulator::LaunchOptions options{
      .step_limit = max_block_instructions, .stop = stop_, .unwritten = std::byte{0}, .ignores_bounds = true};
  launch_number_ = call.launch;
  if (adjust) adjust(call, options);
  if (!device_.launch(version_.launches[call.launch].kernel->code, call.shape, parameters, options)) throw Stopped();
}

void Emulation::step(const StepPlan& plan, Arrays& arrays, const Adjust& adjust) {
  if (plan.mirrors_always) arrays.mirror_edges();
  for (const Call& call : plan.calls) launch(call, arrays, adjust);
  arrays.swap();
}

Arrays starting_arrays(const StepPlan& plan, std::uint64_t seed) {
  Arrays arrays = Arrays::random(plan.n, plan.precision, seed);
  if (plan.mirrors_once) arrays.mirror_edges();
  return arrays;
}

std::optional<Quantity> array_of(const emulator::Memory& memory, const emulator::Buffer* buffer) {
  const emulator::Buffer* const first = memory.buffers().last(arrays_in_order.size()).data();
  return buffer != nullptr && buffer >= first ? std::optional(arrays_in_order.at(buffer - first)) : std::nullopt;
}

void require_safe(const Version& version, BlockShape block, int n) try {
  cardiac::Tissue::check_fits(n, version.precision(), cardiac::host_backend());
  const Arrays arrays(n, version.precision());
  Emulation emulation(version);
  for (const Call& call : plan_step(version, block, n, cardiac::Scheme({}, 1.0 / n)).calls) {
    const auto places = [](int count) { return std::set{0, count / 2, std::max(count - 2, 0), count - 1}; };
    for (const int y : places(call.shape.grid.y)) {
      for (const int x : places(call.shape.grid.x)) {
        emulation.launch(call, arrays, [&](const Call&, emulator::LaunchOptions& options) {
          options.only_block = {x, y};
          options.ignores_bounds = false;
        });
      }
    }
  }
} catch (const emulator::Fault& fault) {
  refuse("{} is not safe at n = {} with blocks of {}: {}", version.main_kernel().name, n, name_of(block), fault.what());
}

}  // namespace rotor::check
