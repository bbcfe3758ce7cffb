#include <algorithm>

#include "sim/membrane/specific/cells.hpp"
#include "support/thread_team.hpp"

namespace rotor::membrane {
namespace {

constexpr std::uint32_t cells_per_task = 1 << 14;

// Counting bits is one instruction on any x86 processor since 2008, but the default target is older than that.
#ifdef __x86_64__
#define ROTOR_WITH_POPCNT __attribute__((target("popcnt"), flatten))
#else
#define ROTOR_WITH_POPCNT
#endif

// The arguments are copies, so that the compiler knows that no store to a plane changes them.
template <class Rules, bool Writes>
ROTOR_WITH_POPCNT Tally step_range(Rules rules, Offer offer, BasicCell<Writes> cell, std::uint32_t end,
                                   std::uint32_t count) {
  Tally tally;
  for (; cell.index < end && (Writes || tally.active == 0); ++cell.index) step_cell(rules, offer, cell, count, tally);
  return {tally};  // a copy, or the tally would live in the caller's memory and not in registers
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
    for (int plane = 0; plane < rules_.planes(); ++plane) cell<true>(0).set(plane, words[plane]);
  }

  std::vector<Word> read(std::uint32_t index) const override {
    std::vector<Word> words(rules_.planes());
    for (int plane = 0; plane < rules_.planes(); ++plane) words[plane] = cell<false>(index).get(plane);
    return words;
  }

  Tally step(std::uint32_t count, const Offer& offer, bool commit) override {
    if (!commit) return step_range(rules_, offer, cell<false>(0), count, count);
    std::vector<Tally> tallies(team_.size());
    team_.for_each(static_cast<int>((count + cells_per_task - 1) / cells_per_task), [&](int task, int member) {
      const std::uint32_t first = task * cells_per_task;
      tallies[member].add(step_range(rules_, offer, cell<true>(first), std::min(count, first + cells_per_task), count));
    });
    Tally total;
    for (const Tally& tally : tallies) total.add(tally);
    return total;
  }

  std::vector<Shade> map(const MapWindow& window, std::uint32_t count, std::uint32_t unmarked) const override {
    std::vector<Shade> shades(static_cast<std::size_t>(window.width) * window.height);
    team_.for_each(window.height, [&](int row, int /*member*/) {
      for (int pixel = row * window.width; pixel < (row + 1) * window.width; ++pixel) {
        shades[pixel] = shade_cells(rules_, window, pixel, cell<false>(0), count, unmarked);
      }
    });
    return shades;
  }

 private:
  template <bool Writes>
  BasicCell<Writes> cell(std::uint32_t index) const {
    return {planes_.get(), stride_, index};
  }

  Rules rules_;
  std::size_t stride_;
  std::unique_ptr<Word[]> planes_;
  mutable ThreadTeam team_;
};

}  // namespace

std::unique_ptr<Cells> make_cpu_cells(const AnyRules& rules, std::size_t capacity, int threads) {
  return std::visit(
      [&]<class Rules>(const Rules& family) -> std::unique_ptr<Cells> {
        return std::make_unique<CpuCells<Rules>>(family, capacity, threads);
      },
      rules);
}

}  // namespace rotor::membrane
