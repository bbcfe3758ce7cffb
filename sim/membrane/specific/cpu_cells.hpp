#pragma once

#include <algorithm>

#include "sim/membrane/specific/cell.hpp"
#include "support/thread_team.hpp"

namespace rotor::membrane {

constexpr std::uint32_t cells_per_task = 1 << 14;

// Counting bits is one instruction on any x86 processor since 2008, but the default target is older than that.
#ifdef __x86_64__
#define ROTOR_WITH_POPCNT __attribute__((target("popcnt"), flatten))
#else
#define ROTOR_WITH_POPCNT
#endif

// The arguments are copies, so that the compiler knows that no store to a plane changes them.
template <class Rules, bool Writes>
ROTOR_WITH_POPCNT __attribute__((noinline)) StepTotals advance_range(Rules rules, Broadcast broadcast,
                                                                     BasicCell<Writes> cell, std::uint32_t end) {
  StepTotals totals;
  for (; cell.index < end && (Writes || totals.active == 0); ++cell.index)
    totals.active += rules.advance(cell, broadcast, totals) || broadcast.divide;
  return {totals};  // a copy, or the totals would live in the caller's memory and not in registers
}

// As step_cell for each, but with SIMD where the family has an advance_with_simd.
template <class Rules>
StepTotals step_range(Rules rules, const Broadcast& broadcast, Cell cell, std::uint32_t end, std::uint32_t count) {
  StepTotals totals;
  if constexpr (requires { advance_with_simd(rules, broadcast, cell, end); }) {
    totals = advance_with_simd(rules, broadcast, cell, end);
  } else {
    totals = advance_range(rules, broadcast, cell, end);
  }
  if (!broadcast.divide) return totals;
  totals.active = end - cell.index;
  for (int plane = 0; plane < rules.planes(); ++plane) {
    Word* const first = cell.planes + plane * cell.stride + cell.index;
    std::copy_n(first, end - cell.index, first + count);
  }
  for (; cell.index < end; ++cell.index) rules.divide(cell, {cell.planes, cell.stride, cell.index + count});
  return totals;
}

template <class Rules>
class CpuCells final : public Cells {
 public:
  CpuCells(const Rules& rules, std::size_t capacity, int threads)
      : rules_(rules),
        stride_(plane_stride(capacity)),
        planes_(std::make_unique_for_overwrite<Word[]>(stride_ * rules.planes())),
        team_(capacity > cells_per_task ? threads : 1) {}

  void write_first(std::span<const Word> words) override {
    for (int plane = 0; plane < rules_.planes(); ++plane) Cell{planes_.get(), stride_}.set(plane, words[plane]);
  }

  std::vector<Word> read(std::uint32_t index) const override {
    std::vector<Word> words(rules_.planes());
    for (int plane = 0; plane < rules_.planes(); ++plane) words[plane] = view(index).get(plane);
    return words;
  }

  StepTotals step(std::uint32_t count, const Broadcast& broadcast, bool commit) override {
    if (!commit) return advance_range(rules_, broadcast, view(0), count);
    std::vector<StepTotals> partial_totals(team_.size());
    team_.for_each(static_cast<int>((count + cells_per_task - 1) / cells_per_task), [&](int task, int member) {
      const std::uint32_t first = task * cells_per_task;
      partial_totals[member].add(step_range(rules_, broadcast, Cell{planes_.get(), stride_, first},
                                            std::min(count, first + cells_per_task), count));
    });
    StepTotals total;
    for (const StepTotals& totals : partial_totals) total.add(totals);
    return total;
  }

  std::vector<MapValue> map(const MapWindow& window, std::uint32_t count, std::uint32_t unmarked) const override {
    std::vector<MapValue> values(static_cast<std::size_t>(window.width) * window.height);
    team_.for_each(window.height, [&](int row, int /*member*/) {
      for (int pixel = row * window.width; pixel < (row + 1) * window.width; ++pixel) {
        values[pixel] = map_cells(rules_, window, pixel, view(0), count, unmarked);
      }
    });
    return values;
  }

 private:
  CellView view(std::uint32_t index) const { return {planes_.get(), stride_, index}; }

  Rules rules_;
  std::size_t stride_;
  std::unique_ptr<Word[]> planes_;
  mutable ThreadTeam team_;
};

}  // namespace rotor::membrane
