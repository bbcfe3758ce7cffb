#include "sim/cardiac/kernels/v5_plan.hpp"

#include <algorithm>
#include <cmath>

#include "sim/cardiac/tissue/grid.hpp"

namespace rotor::cardiac {
namespace {

constexpr int lanes = 32;
constexpr int schedulers = 4;

bool has_slow_doubles(const gpu::Device& card) {
  return card.single_to_double_ratio > 4;
}

TilePlan tile_plan(std::span<const TileForm> forms, int form, int depth, int warps) {
  const int halo = round_up(depth, forms[form].columns);
  return {form,
          depth,
          warps,
          halo,
          lanes * forms[form].columns - 2 * halo,
          warps * forms[form].rows - 2 * depth};
}

double cycles_a_step(const gpu::Device& card, const TileForm& form,
                     const TilePlan& plan, int real_bytes) {
  const int cells = divide_up(plan.warps, schedulers) * form.rows *
                    form.columns;  // for a lane of one scheduler
  const double cell = real_bytes == 4 ? 21 : 6 + 17 * card.single_to_double_ratio;
  const double barrier = 90;
  const double exchange = 2400 + 7.0 * cells * real_bytes;
  return cells * cell + barrier + exchange / plan.depth;
}

int resident_strips(const gpu::Device& card, const StripForm& form) {
  return std::min(form.max_blocks,
                  static_cast<int>(card.shared_memory_per_block) / form.shared_bytes);
}

// Tall strips spend least on halo rows, but the last wave of blocks should fill the
// card too.
int strip_height(const gpu::Device& card, const StripForm& form, int n, int rows) {
  constexpr int tallest = 1024;
  const int slots = card.multiprocessors * resident_strips(card, form),
            across = divide_up(n, form.width);
  int best_height = tallest;
  double best_cost = HUGE_VAL;
  for (int waves = 1; waves <= 16; ++waves) {
    const int height =
        std::min(tallest, divide_up(rows, std::max(1, waves * slots / across)));
    const double blocks = static_cast<double>(across) * divide_up(rows, height);
    const double cost = std::ceil(blocks / slots) * (height + 2 * form.depth);
    if (cost < best_cost) best_cost = cost, best_height = height;
  }
  return best_height;
}

}  // namespace

std::optional<TilePlan> plan_resident_tiles(const gpu::Device& card,
                                            std::span<const TileForm> forms, int n,
                                            int real_bytes) {
  std::optional<TilePlan> best;
  double best_cost = HUGE_VAL;
  for (int index = 0; index < std::ssize(forms); ++index) {
    const TileForm& form = forms[index];
    // Mirroring is exact for n - 1 cells beyond an edge. Under 4 steps a round, strips
    // are faster.
    for (int depth = std::min(4, n - 1); depth <= std::min(16, n - 1); ++depth) {
      const int width = tile_plan(forms, index, depth, 0).width;
      const int down = width > 0 ? card.multiprocessors / divide_up(n, width) : 0;
      if (down == 0) continue;
      const int warps = divide_up(divide_up(n, down) + 2 * depth, form.rows);
      if (warps > form.max_warps) continue;
      if (warps * form.shared_bytes_a_warp >
          static_cast<int>(card.shared_memory_per_block))
        continue;
      const TilePlan plan = tile_plan(forms, index, depth, warps);
      const double cost = cycles_a_step(card, form, plan, real_bytes);
      if (cost < best_cost) best_cost = cost, best = plan;
    }
  }
  return best;
}

TilePlan plan_one_round(std::span<const TileForm> forms, int form, int steps) {
  return tile_plan(forms, form, steps, forms[form].max_warps);
}

StripPlan plan_strips(const gpu::Device& card, std::span<const StripForm> forms, int n,
                      int rows, int real_bytes) {
  const StripForm& large = forms[0];
  if (resident_strips(card, large) >= 2) {
    const int height = strip_height(card, large, n, rows);
    if (real_bytes == 8 ? !has_slow_doubles(card) : height >= 8 * large.depth)
      return {0, height};
  }
  return {1, strip_height(card, forms[1], n, rows)};
}

}  // namespace rotor::cardiac
