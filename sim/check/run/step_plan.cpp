#include "sim/check/run/step_plan.hpp"

#include <cstring>

#include "sim/cardiac/tissue/grid.hpp"
#include "sim/emulator/limits.hpp"

namespace rotor::check {
namespace {
using cardiac::divide_up;
using emulator::Special;

constexpr int threads_along_edges = 256;

emulator::LaunchShape shape_of(const Launch& launch, BlockShape block, int n) {
  const UserKernel& kernel = *launch.kernel;
  // Threads that cannot tell themselves apart would only repeat each other.
  const auto threads = [&](int count) { return kernel.reads(Special::thread_x) ? count : 1; };
  const int width = threads(block.width), height = kernel.reads(Special::thread_y) ? block.height : 1;
  const auto tiled = [&](int cells, int overlap) {
    return emulator::LaunchShape{
        {divide_up(cells, std::max(width - overlap, 1)), divide_up(cells, std::max(height - overlap, 1))},
        {width, height}};
  };
  const auto in_line = [&](int total, int count) {
    return emulator::LaunchShape{{divide_up(total, threads(count))}, {threads(count)}};
  };
  switch (launch.coverage) {
    case Coverage::cells:
      return tiled(n, 0);
    case Coverage::padded:
      return tiled(n + 2, 0);
    case Coverage::inner:
      return tiled(n, 2);
    case Coverage::flat:
      return in_line((n + 2) * (n + 2), block.width * block.height);
    case Coverage::rows:
      return {{n}, {threads(n)}};
    case Coverage::edges:
      return in_line(4 * (n + 2), threads_along_edges);
    case Coverage::one_block:
      return {{}, {threads(std::min(block.width * block.height, threads_along_edges))}};
    case Coverage::one_row:
      return {{}, {n}};
    case Coverage::one_padded_row:
      return {{}, {n + 2}};
  }
  return {};
}

double value_of(const Meaning& meaning, emulator::Dim3 block, int n, const cardiac::Scheme& scheme) {
  if (const auto member = member_for(meaning.quantity)) return scheme.parameters.*member;
  switch (meaning.quantity) {
    case Quantity::n:
      return n;
    case Quantity::pitch:
      return n + 2;
    case Quantity::bx:
    case Quantity::side:
      return block.x;
    case Quantity::by:
      return block.y;
    case Quantity::dx:
      return std::sqrt(scheme.parameters.d * scheme.dt / scheme.alpha);
    case Quantity::alpha:
      return scheme.alpha;
    case Quantity::dt:
      return scheme.dt;
    default:
      return meaning.number;
  }
}

std::vector<std::uint8_t> encoded(double value, const Input& input) {
  std::vector<std::uint8_t> bytes(input.bytes);
  const auto write = [&](auto typed) { std::memcpy(bytes.data(), &typed, std::min(sizeof typed, bytes.size())); };
  if (!input.type.is_float()) {
    write(static_cast<std::int64_t>(value));
  } else {
    input.type.wide() ? write(value) : write(static_cast<float>(value));
  }
  return bytes;
}

Call call_of(const Launch& launch, BlockShape block, int n, const cardiac::Scheme& scheme) {
  const UserKernel& kernel = *launch.kernel;
  Call call{.symbol = kernel.symbol, .shape = shape_of(launch, block, n)};
  if (kernel.has_dynamic_tile()) {
    call.shape.shared_bytes = launch.shared_bytes.value_or(launch.tiles * (call.shape.block.x + 2) *
                                                           (call.shape.block.y + 2) * bytes_of(kernel.precision));
  }
  const bool renamed = launch.fills_ghosts && !kernel.uses(Quantity::e_prev);
  for (const Input& input : kernel.inputs) {
    const Meaning meaning = input.meaning.value_or(Meaning{Quantity::number});
    Argument argument{.bytes = encoded(value_of(meaning, call.shape.block, n, scheme), input),
                      .variable = input.variable};
    if (is_array(meaning.quantity)) argument.array = static_cast<int>(meaning.quantity);
    if (renamed && input.used && input.is_pointer) argument.array = static_cast<int>(Quantity::e_prev);
    call.arguments.push_back(std::move(argument));
  }
  return call;
}

}  // namespace

StepPlan plan_step(const Version& version, BlockShape block, int n, const cardiac::Scheme& scheme) {
  StepPlan plan{n, version.precision(), version.ghosts == Ghosts::ahead, version.ghosts == Ghosts::host};
  for (int i = 0; i < std::ssize(version.launches); ++i) {
    Call call = call_of(version.launches[i], block, n, scheme);
    call.launch = i;
    // No card takes <<<1, m>>> for a large m.
    const bool replaced = version.launches[i].fills_ghosts && call.shape.block.count() > emulator::max_block_threads;
    plan.mirrors_always |= replaced;
    if (!replaced) plan.calls.push_back(std::move(call));
  }
  return plan;
}

const char* describe(Coverage coverage) {
  return std::array{"a thread for each cell, rounded up",
                    "a thread for each cell and ghost cell, rounded up",
                    "overlapping blocks whose outer threads load the halo",
                    "a line of threads, one for each cell",
                    "<<<m, n>>>",
                    "a line of threads along the edges",
                    "one block, which loops",
                    "<<<1, m>>>",
                    "<<<1, m + 2>>>"}
      .at(static_cast<int>(coverage));
}

}  // namespace rotor::check
