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

double cycles_a_cell(const gpu::Device& card, int real_bytes) {
  return real_bytes == 4 ? 21 : 6 + 17 * card.single_to_double_ratio;
}

double cycles_a_step(const gpu::Device& card, const TileForm& form,
                     const TilePlan& plan, int real_bytes) {
  const int cells = divide_up(plan.warps, schedulers) * form.rows *
                    form.columns;  // for a lane of one scheduler
  const double barrier = 90;
  const double exchange = 2400 + 7.0 * cells * real_bytes;
  return cells * cycles_a_cell(card, real_bytes) + barrier + exchange / plan.depth;
}

// Infinite if a tile does not fit the form.
double cycles_a_step(const gpu::Device& card, PatchForm form, int n,
                     Coordinates tiles) {
  if (n < tiles.x * (form.columns + 2) || n < tiles.y * (form.rows + 2) ||
      mail_bytes(n, tiles, form.real_bytes) > 1LL * n * (n - 1) * form.real_bytes)
    return HUGE_VAL;
  const TileSpan across = TileSpan::largest(tiles.x, n, form.columns);
  const TileSpan down = TileSpan::largest(tiles.y, n, form.rows);
  const int patches = across.patches * down.patches;
  const int frame = across.size * down.size - patches * form.columns * form.rows;
  if (patches > form.threads || frame > form.frame_capacity ||
      std::max(across.patches, down.patches) > PatchForm::most_patches_a_side)
    return HUGE_VAL;

  const double cell = cycles_a_cell(card, form.real_bytes) + (form.holds_r ? 0 : 3);
  const double patch = form.columns * form.rows * cell + 70;
  // A scheduler with one warp has no other to turn to.
  const double warps = std::max(1.3, 1.0 * divide_up(patches, lanes * schedulers));
  // A step cannot be shorter than a message's way from one tile to the next.
  const double message = 600 + 300 * form.frame_cells_a_thread();
  return std::max(warps * patch, message) + 0.5 * frame;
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
      TilePlan plan = tile_plan(forms, index, depth, warps);
      plan.cycles_a_step = cycles_a_step(card, form, plan, real_bytes);
      if (!best || plan.cycles_a_step < best->cycles_a_step) best = plan;
    }
  }
  return best;
}

std::optional<FramedPlan> plan_framed_tiles(const gpu::Device& card,
                                            std::span<const FramedForm> forms, int n) {
  FramedPlan best{.cycles_a_step = HUGE_VAL};
  for (int index = 0; index < std::ssize(forms); ++index) {
    if (forms[index].shared_bytes > static_cast<int>(card.shared_memory_per_block))
      continue;
    for (int across = 1; across * across <= 4 * card.multiprocessors; ++across) {
      // With a row of tiles less, fewer cells may be left over for the frames.
      const int most = card.multiprocessors / across;
      for (int down = std::max(most - 1, 1); down <= most; ++down) {
        const double cycles =
            cycles_a_step(card, forms[index].patch, n, {across, down});
        if (cycles < best.cycles_a_step) best = {index, {across, down}, cycles};
      }
    }
  }
  return std::isfinite(best.cycles_a_step) ? std::optional(best) : std::nullopt;
}

ResidentPlan plan_resident(const gpu::Device& card,
                           std::span<const TileForm> tile_forms,
                           std::span<const FramedForm> framed_forms, int n,
                           int real_bytes) {
  const auto tiles = plan_resident_tiles(card, tile_forms, n, real_bytes);
  const auto framed = plan_framed_tiles(card, framed_forms, n);
  if (tiles && (!framed || tiles->cycles_a_step <= framed->cycles_a_step))
    return {.tiles = tiles};
  return {.framed = framed};
}

TilePlan plan_one_round(std::span<const TileForm> forms, int form, int steps) {
  return tile_plan(forms, form, steps, forms[form].max_warps);
}

StripPlan plan_strips(const gpu::Device& card, std::span<const StripForm> forms, int n,
                      int rows, int real_bytes) {
  const int last = static_cast<int>(forms.size()) - 1;
  const bool slow = real_bytes == 8 && has_slow_doubles(card);
  for (int index = 0; index < last && !slow; ++index) {
    if (resident_strips(card, forms[index]) < 2) continue;
    const int height = strip_height(card, forms[index], n, rows);
    if (height >= forms[index].least_height) return {index, height};
  }
  return {last, strip_height(card, forms[last], n, rows)};
}

}  // namespace rotor::cardiac
