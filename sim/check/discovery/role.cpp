#include "sim/check/discovery/role.hpp"

#include <algorithm>

#include "sim/check/discovery/blocks.hpp"

namespace rotor::check {
namespace {
using emulator::Special;

constexpr int max_tiles = 4;

std::vector<Coverage> coverages_for(const Program& program, const UserKernel& kernel, const Options& options) {
  using enum Coverage;
  if (const auto given = options.coverages.find(kernel.name); given != options.coverages.end()) return {given->second};
  if (kernel.reads(Special::thread_y) || kernel.reads(Special::block_y)) return {cells, padded, inner};
  const auto in_one_block = std::ranges::count_if(
      kernel.launch_numbers, [&](int number) { return program.compilation.outline.launches[number].one_block; });
  if (!kernel.reads(Special::block_x) || in_one_block > 0) return {one_block, one_row, one_padded_row};
  // With no host code to go by, a missing bounds check is taken to mean <<<1, m>>>.
  if (kernel.launch_numbers.empty()) return {edges, flat, one_row, one_padded_row, rows};
  return {edges, flat, rows};
}

// Less is better, and all zeros is a perfect fit.
using Misfit = std::tuple<bool, bool, double, bool, bool>;

Misfit misfit_of(const Role& role) {
  const Footprint& footprint = role.footprint;
  const Coverage coverage = role.launch.coverage;
  const ArrayUse& output = footprint.output();
  if (role.fills_ghosts()) {
    const ArrayUse& use = footprint[Quantity::e_prev];
    const double whole_sides = static_cast<double>(use.ghost_sides.count()) * footprint.n;
    return {footprint.fails, footprint.leaves_shared, 1 - use.ghosts_written / whole_sides, false,
            footprint.leaves_arrays};
  }
  const double missed = 1 - static_cast<double>(output.cells_written) / footprint.n / footprint.n;
  // Overlapping blocks cover a small grid under the launch for ghost cells too, but not a large one.
  const bool overlaps = output.most_by_a_block == (role.block.width - 2) * (role.block.height - 2);
  const bool too_few =
      coverage == Coverage::edges || (coverage <= Coverage::inner && overlaps != (coverage == Coverage::inner));
  return {footprint.fails, footprint.leaves_shared, missed, output.written_twice || too_few, false};
}

Role try_launch(const std::shared_ptr<const Program>& program, Launch launch, BlockShape block,
                const std::stop_token& stop) {
  const UserKernel& kernel = *launch.kernel;
  const bool measures_tiles = kernel.has_dynamic_tile() && !launch.shared_bytes;
  if (measures_tiles) launch.tiles = max_tiles;
  Role role{launch, block, footprint_of(program, launch, block, stop)};
  if (measures_tiles) {
    const Version alone{program, {launch}};
    const int tile_bytes =
        plan_step(alone, block, role.footprint.n, cardiac::Scheme({}, 1)).calls[0].shape.shared_bytes / max_tiles;
    const int needed = role.footprint.shared_bytes_needed - static_cast<int>(kernel.code.static_shared_bytes);
    role.launch.tiles = std::max(cardiac::divide_up(needed, tile_bytes), 1);
  }
  role.launch.fills_ghosts = role.fills_ghosts();
  for (const ArrayUse& use : role.footprint.arrays)
    role.launch.arrays_moved +=
        role.fills_ghosts() ? 0 : static_cast<int>(use.loaded) + static_cast<int>(use.cells_written > 0);
  return role;
}

Role best_launch(const std::shared_ptr<const Program>& program, Launch launch, const Options& options,
                 const std::stop_token& stop) {
  const UserKernel& kernel = *launch.kernel;
  std::optional<Role> best;
  for (const BlockShape block : blocks_to_try(*program, {&kernel}, options)) {
    for (const Coverage coverage : coverages_for(*program, kernel, options)) {
      launch.coverage = coverage;
      // A loop shows only where there are fewer threads than cells.
      const Role role = try_launch(program, launch, coverage == Coverage::one_block ? BlockShape{2, 2} : block, stop);
      if (role.footprint.hangs || misfit_of(role) == Misfit{}) return role;
      if (!best || misfit_of(role) < misfit_of(*best)) best = role;
    }
  }
  return *best;
}

}  // namespace

bool Role::fills_ghosts() const {
  return footprint.output().cells_written == 0 && footprint[Quantity::e_prev].ghost_sides.any();
}

bool Role::diffuses() const {
  return footprint[Quantity::e_prev].read && footprint.output().cells_written > 0 && !footprint.only_copies;
}

bool Role::updates_e() const { return footprint[Quantity::e].cells_written > 0 && footprint[Quantity::r].read; }

bool Role::updates_r() const {
  return footprint[Quantity::r].cells_written > 0 && std::ranges::any_of(footprint.arrays, &ArrayUse::read);
}

Role role_of(const std::shared_ptr<const Program>& program, const UserKernel& kernel, const Options& options,
             const std::stop_token& stop) {
  const Launch launch{.kernel = &kernel, .shared_bytes = options.shared_bytes};
  // A kernel with one array may call it anything, and still be given E_prev.
  const auto pointers =
      std::ranges::count_if(kernel.inputs, [](const Input& input) { return input.used && input.is_pointer; });
  const bool scalars_bound = std::ranges::all_of(kernel.unbound(), &Input::is_pointer);
  if (pointers == 1 && scalars_bound && !kernel.uses(Quantity::e_prev) && !kernel.uses(Quantity::r)) {
    Launch for_ghosts = launch;
    for_ghosts.fills_ghosts = true;
    if (Role role = best_launch(program, for_ghosts, options, stop); role.fills_ghosts()) return role;
  }
  return kernel.unbound().empty() ? best_launch(program, launch, options, stop) : Role{launch};
}

}  // namespace rotor::check
