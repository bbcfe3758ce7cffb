#include "sim/check/discovery/blocks.hpp"

#include <algorithm>

#include "sim/check/discovery/footprint.hpp"
#include "sim/check/faults/mismatch.hpp"
#include "sim/check/faults/trials.hpp"

namespace rotor::check {
namespace {
using emulator::Special;
using Kernels = std::vector<const UserKernel*>;

// A square one, a wide one and a tall one.
const std::vector<BlockShape> general_blocks{{32, 32}, {16, 4}, {4, 8}};
const std::vector<BlockShape> usual_blocks{{32, 32}, {32, 16}, {16, 32}, {32, 8}, {16, 16},
                                           {64, 4},  {32, 4},  {16, 8},  {8, 16}, {8, 8}};

// Whether its code can follow any shape, so that a shape that fails is a fault and not a limit.
bool takes_any_block(const UserKernel* kernel) {
  const bool knows_width = kernel->reads(Special::block_dim_x) || kernel->uses(Quantity::bx);
  const bool knows_height =
      kernel->reads(Special::block_dim_y) || kernel->uses(Quantity::by) || !kernel->reads(Special::thread_y);
  const bool asserts =
      kernel->has(emulator::Instruction::Kind::failed_assert) || kernel->has(emulator::Instruction::Kind::trap);
  if (kernel->has_static_tile() || asserts || kernel->uses(Quantity::side)) return false;
  const bool shuffles = std::ranges::any_of(kernel->code.code, [](const emulator::Instruction& instruction) {
    return instruction.kind == emulator::Instruction::Kind::exchange &&
           instruction.exchange != emulator::Exchange::sync;
  });
  if (shuffles || kernel->code.max_threads < BlockShape::max_threads) return false;
  if (kernel->has_dynamic_tile()) return knows_width && knows_height;
  return knows_width || !kernel->reads(Special::block_x) || !kernel->reads(Special::thread_x);
}

// The shape that the host code always gives these kernels, if it is a constant.
std::optional<BlockShape> host_block(const Program& program, const Kernels& kernels) {
  std::optional<BlockShape> found;
  for (const UserKernel* kernel : kernels) {
    if (!kernel->reads(Special::thread_y) || (kernels.size() > 1 && !kernel->uses(Quantity::alpha))) continue;
    for (const int number : kernel->launch_numbers) {
      const std::optional<BlockShape>& block = program.compilation.outline.launches[number].block;
      if (!block || (found && found != block)) return {};
      found = block;
    }
  }
  return found;
}

// Those for which a static array is a whole tile, with a halo or without.
std::vector<BlockShape> blocks_filling(const UserKernel& kernel) {
  std::vector<BlockShape> round, odd;
  for (const int halo : {2, 0}) {
    for (int width = 256; width >= 4; --width) {
      for (const emulator::Placement& tile : kernel.code.shared_variables) {
        const int values = static_cast<int>(tile.bytes) / bytes_of(kernel.precision),
                  height = values / (width + halo) - halo;
        if (values % (width + halo) != 0 || height < 1 || width * height > BlockShape::max_threads) continue;
        const bool powers = std::has_single_bit(unsigned(width)) && std::has_single_bit(unsigned(height));
        if (width == height || (powers && halo > 0)) (powers ? round : odd).push_back({width, height});
      }
    }
  }
  round.insert(round.end(), odd.begin(), odd.end());
  return round;
}

Kernels kernels_of(const Version& version) {
  Kernels kernels;
  for (const Launch& launch : version.launches) {
    if (launch.coverage <= Coverage::flat) kernels.push_back(launch.kernel);
  }
  return kernels;
}

// On whole tiles, where the usual faults do not show. Less is better, and all false is right.
using BlockMisfit = std::array<bool, 4>;

BlockMisfit misfit_of(const Version& version, BlockShape block, const std::stop_token& stop) try {
  const int n = probing_size(block);
  BlockMisfit misfit{};
  for (const Launch& launch : version.launches) {
    if (launch.fills_ghosts) continue;
    const Footprint footprint = footprint_of(version.program, launch, block, stop);
    if (footprint.fails || footprint.hangs) return {true, true};
    misfit[0] |= footprint.output().cells_written < n * n || footprint.output().written_twice;
    misfit[1] |= footprint.leaves_shared;
  }
  const cardiac::Scheme scheme = random_scheme(version, n, 1);
  const StepPlan plan = plan_step(version, block, n, scheme);
  Arrays arrays = starting_arrays(plan, 1);
  const Arrays expected = serial_steps(arrays, scheme, 1);
  Emulation(version, stop).step(plan, arrays, [](const Call&, emulator::LaunchOptions& options) {
    options.unwritten = std::byte{0xFF};
  });
  const Difference difference = difference_between(arrays, expected, version.tolerance());
  // A single warp needs no barrier, so it would hide a missing one.
  const bool one_warp = block.width * block.height <= emulator::warp_size;
  misfit[2] = one_warp || std::isinf(difference.largest);
  misfit[3] = one_warp || static_cast<bool>(difference);
  return misfit;
} catch (const std::runtime_error&) {
  return {true, true};
}

BlockShape best_fitting(const Version& version, const std::vector<BlockShape>& blocks, const std::stop_token& stop) {
  std::optional<std::pair<BlockMisfit, BlockShape>> best;
  for (const BlockShape block : blocks) {
    const BlockMisfit misfit = misfit_of(version, block, stop);
    if (!best || misfit < best->first) best = {misfit, block};
    if (misfit == BlockMisfit{}) break;
  }
  return best->second;
}

std::string names_of(const std::vector<BlockShape>& blocks) {
  std::vector<std::string> names(blocks.size());
  std::ranges::transform(blocks, names.begin(), [](BlockShape block) { return name_of(block); });
  return listed(names);
}

}  // namespace

std::vector<BlockShape> blocks_to_try(const Program& program, const Kernels& kernels, const Options& options) {
  if (const auto known = options.block ? options.block : host_block(program, kernels)) return {*known};
  if (std::ranges::all_of(kernels, takes_any_block)) return {general_blocks.front()};
  std::vector<BlockShape> blocks;
  const auto add = [&](BlockShape block) {
    if (std::ranges::count(blocks, block) == 0) blocks.push_back(block);
  };
  for (const UserKernel* kernel : kernels) std::ranges::for_each(blocks_filling(*kernel), add);
  std::ranges::for_each(usual_blocks, add);
  // A side that is a constant in the source may be any number.
  if (std::ranges::none_of(kernels, [](const UserKernel* kernel) { return kernel->reads(Special::block_dim_x); })) {
    for (int side = 31; side > 4; --side) add({side, side});
    for (const BlockShape wide :
         {BlockShape{64, 16}, {64, 8}, {64, 2}, {128, 8}, {128, 4}, {128, 2}, {128, 1}, {8, 32}, {16, 4}})
      add(wide);
  }
  return blocks;
}

void choose_blocks(Version& version, const Options& options, const std::stop_token& stop) {
  const Kernels kernels = kernels_of(version);
  const std::vector<BlockShape> candidates = blocks_to_try(*version.program, kernels, options);
  const bool general = std::ranges::all_of(kernels, takes_any_block);
  const bool from_host = !options.block && host_block(*version.program, kernels);
  version.any_block = general && !options.block && !from_host;
  if (version.any_block) {
    version.blocks = general_blocks;
    version.assumptions.push_back(
        fmt::format("Nothing ties it to a shape of block, so it is checked with {}.", names_of(version.blocks)));
    return;
  }
  version.blocks = {candidates.size() == 1 ? candidates[0] : best_fitting(version, candidates, stop)};
  if (options.block) return;
  std::vector<BlockShape> others;
  std::ranges::copy_if(usual_blocks, std::back_inserter(others), [&](BlockShape block) {
    return block != version.block() && misfit_of(version, block, stop) == BlockMisfit{};
  });
  version.any_block =
      general && std::ranges::all_of(general_blocks, [&](BlockShape block) { return allows(version, block, stop); });
  const bool has_tile = std::ranges::any_of(kernels, &UserKernel::has_static_tile);
  version.assumptions.push_back(
      fmt::format("{} blocks of {}, and it is checked with those. {}",
                  from_host  ? "The host code launches"
                  : has_tile ? "Its tile fits"
                             : "It is written for",
                  name_of(version.block()),
                  version.any_block ? "It takes other shapes too."
                  : others.empty()  ? "No other usual shape works."
                                    : fmt::format("Whole tiles also come out right with {}.", names_of(others))));
}

}  // namespace rotor::check
