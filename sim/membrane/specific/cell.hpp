#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <vector>

#include "sim/membrane/map.hpp"
#include "sim/membrane/model.hpp"

// What the specific engines' rules are written with, for CPU and GPU alike. A "cell" is any membrane but the first,
// which is the "root": the skin, or cell 1 of a tissue.
namespace rotor::membrane {

using Word = std::uint32_t;
constexpr int word_bits = 32;

ROTOR_HOST_DEVICE int count_bits(Word word) {
#ifdef __CUDA_ARCH__
  return __popc(word);
#else
  return __builtin_popcount(word);
#endif
}

ROTOR_HOST_DEVICE Word lowest_bit(Word word) { return word & (0 - word); }
// The lowest `count` bits, for a count below 32.
ROTOR_HOST_DEVICE Word low_bits(int count) { return (Word{1} << count) - 1; }

// Of the slots from `at` to before `end`, those in the word of the first.
ROTOR_HOST_DEVICE Word slots_in_word(Word at, Word end) {
  const Word left = end - at / word_bits * word_bits;
  return ~low_bits(at % word_bits) & (left < word_bits ? low_bits(left) : ~Word{0});
}

inline void fill_slot(Word* words, std::size_t slot) { words[slot / word_bits] |= Word{1} << slot % word_bits; }

// One membrane's words. Word k of all membranes lies side by side in plane k, so neighbouring threads read
// neighbouring addresses. A cell that does not write serves to ask whether any rule would apply.
template <bool Writes>
struct BasicCell {
  Word* planes = nullptr;
  std::size_t stride = 0;
  std::uint32_t index = 0;

  ROTOR_HOST_DEVICE Word get(int plane) const { return planes[plane * stride + index]; }
  ROTOR_HOST_DEVICE void set(int plane, Word word) const {
    if constexpr (Writes) planes[plane * stride + index] = word;
  }

  // Plane 0 holds a family's counters and flags.
  template <class Header>
  ROTOR_HOST_DEVICE Header header() const {
    static_assert(sizeof(Header) == sizeof(Word));
    const Word word = get(0);
    Header header;
    memcpy(&header, &word, sizeof word);
    return header;
  }
  template <class Header>
  ROTOR_HOST_DEVICE void set_header(const Header& header) const {
    Word word = 0;
    memcpy(&word, &header, sizeof word);
    set(0, word);
  }

  ROTOR_HOST_DEVICE int count_bits_in(int first_plane, int count) const {
    int bits = 0;
    for (int plane = first_plane; plane < first_plane + count; ++plane) bits += count_bits(get(plane));
    return bits;
  }

  // Slots are the bits of the planes from `first_plane` on.
  ROTOR_HOST_DEVICE bool slot(int first_plane, Word slot) const {
    return (get(first_plane + static_cast<int>(slot / word_bits)) >> slot % word_bits & 1) != 0;
  }

  // Empties the first full slot from `begin` to before `end`, or fills the first empty one. False if there is none.
  ROTOR_HOST_DEVICE bool flip_first_slot(int first_plane, Word begin, Word end, bool full) const {
    for (Word at = begin; at < end; at = (at / word_bits + 1) * word_bits) {
      const int plane = first_plane + static_cast<int>(at / word_bits);
      const Word word = get(plane);
      if (const Word found = (full ? word : ~word) & slots_in_word(at, end)) {
        set(plane, word ^ lowest_bit(found));
        return true;
      }
    }
    return false;
  }
};

using Cell = BasicCell<true>;
using CellView = BasicCell<false>;

// What the root tells all the cells in one step.
struct Broadcast {
  bool divide = false;
  int message = 0;  // as a family numbers them; 0 for nothing
  std::uint32_t chosen = none;
};

// What the cells did in one step.
struct StepTotals {
  static constexpr int channels = 4;
  std::int64_t objects = 0;            // the change, before any division
  std::uint32_t active = 0;            // cells in which a rule applied
  std::uint32_t moved[channels] = {};  // objects to and from the root, as a family numbers them
  std::uint32_t first = none;          // the lowest cell that asks for a message of its own

  ROTOR_HOST_DEVICE void add(const StepTotals& other) {
    objects += other.objects;
    active += other.active;
    for (int channel = 0; channel < channels; ++channel) moved[channel] += other.moved[channel];
    first = other.first < first ? other.first : first;
  }
};

// One step of one cell among `count`. All divide in the same steps, so a second daughter's place is known.
template <class Rules, bool Writes>
ROTOR_HOST_DEVICE void step_cell(const Rules& rules, const Broadcast& broadcast, BasicCell<Writes> cell,
                                 std::uint32_t count, StepTotals& totals) {
  totals.active += rules.advance(cell, broadcast, totals) || broadcast.divide;
  if constexpr (Writes) {
    if (!broadcast.divide) return;
    const Cell sibling{cell.planes, cell.stride, cell.index + count};
    for (int plane = 0; plane < rules.planes(); ++plane) sibling.set(plane, cell.get(plane));
    rules.divide(cell, sibling);
  }
}

template <class Rules>
ROTOR_HOST_DEVICE MapValue map_cells(const Rules& rules, const MapWindow& window, int pixel, CellView cells,
                                     std::uint32_t count, std::uint32_t unmarked) {
  return map_pixel(window, pixel, count, [&](std::uint32_t index) -> std::uint64_t {
    const CellView cell{cells.planes, cells.stride, index};
    if (window.quantity == MapQuantity::Charge) return static_cast<std::uint64_t>(rules.charge(cell));
    if (window.quantity == MapQuantity::Objects) return rules.objects(cell);
    const std::uint32_t mark = rules.mark(cell);
    return mark != none ? mark : unmarked;
  });
}

// Room for `capacity` cells on one processor, and the loop that advances them.
class Cells {
 public:
  virtual ~Cells() = default;

  virtual void write_first(std::span<const Word> words) = 0;
  virtual std::vector<Word> read(std::uint32_t index) const = 0;
  // Advances the first `count` cells or, without `commit`, only finds whether any is active.
  virtual StepTotals step(std::uint32_t count, const Broadcast& broadcast, bool commit) = 0;
  virtual std::vector<MapValue> map(const MapWindow& window, std::uint32_t count, std::uint32_t unmarked) const = 0;
};

// Planes a power of two apart would all fall in the same cache sets. This keeps them on whole 128-byte lines.
inline std::size_t plane_stride(std::size_t capacity) { return (capacity + 31) / 32 * 32 + 96; }

// Copies the tables that the rules point to. A family's gpu.cu instantiates it from gpu_cells.cuh.
template <class Rules>
std::unique_ptr<Cells> make_gpu_cells(const Rules& rules, std::span<const Word> tables, std::size_t capacity);

}  // namespace rotor::membrane
