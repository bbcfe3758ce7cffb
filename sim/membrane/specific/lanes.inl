// What a family's simd.cpp is written with. It is included once for each instruction set, in that set's namespace.
//
// A vector holds the same word of neighbouring cells, as a warp does. Their counters run in step, so a family branches
// once for all of them, and masks out those that a rule does not apply to.

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::ScalableTag<Word>;
using Words = hn::Vec<Tag>;
using Mask = hn::Mask<Tag>;

HWY_INLINE Words all(Word word) { return hn::Set(Tag(), word); }
HWY_INLINE Mask is_zero(Words words) { return hn::Eq(words, all(0)); }
HWY_INLINE Mask is_set(Words words) { return hn::Not(is_zero(words)); }
HWY_INLINE bool any(Mask mask) { return !hn::AllFalse(Tag(), mask); }
HWY_INLINE Word count(Mask mask) { return static_cast<Word>(hn::CountTrue(Tag(), mask)); }
HWY_INLINE Words where(Mask mask, Words words) { return hn::IfThenElseZero(mask, words); }
HWY_INLINE Words lowest_bits(Words words) { return words & (all(0) - words); }

// Such as bits_of(Header{.stuck = 1}).
template <class Header>
HWY_INLINE Word bits_of(Header header) {
  return std::bit_cast<Word>(header);
}

struct LaneCells {
  Word* first;
  std::size_t stride;
  std::uint32_t index;

  HWY_INLINE Words get(int plane) const { return hn::LoadU(Tag(), first + plane * stride); }
  HWY_INLINE void set(int plane, Words words) const { hn::StoreU(words, Tag(), first + plane * stride); }

  // Reads the first live cell's header, and says whether the others that are live have the same but for the ignored
  // bits. Not a std::optional: GCC builds that in memory, and reading it back stalls for longer than a step takes.
  template <class Header>
  HWY_INLINE bool common_header(Mask live, Header& header, Word ignored = 0) const {
    const Word word = first[hn::FindKnownFirstTrue(Tag(), live)] & ~ignored;
    header = std::bit_cast<Header>(word);
    return !any(hn::And(live, hn::Ne(get(0) & all(~ignored), all(word))));
  }

  // As Cell::flip_first_slot in each of the cells. Returns those that had such a slot.
  HWY_INLINE Mask flip_first_slot(Mask cells, int first_plane, Word begin, Word end, bool full) const {
    Mask seeking = cells;
    for (Word at = begin; at < end; at = (at / word_bits + 1) * word_bits) {
      const int plane = first_plane + static_cast<int>(at / word_bits);
      const Words word = get(plane);
      const Words found = where(seeking, (full ? word : hn::Not(word)) & all(slots_in_word(at, end)));
      set(plane, word ^ lowest_bits(found));
      seeking = hn::And(seeking, is_zero(found));
    }
    return hn::AndNot(seeking, cells);
  }
};

struct LaneTotals : StepTotals {
  Words lost;  // objects, by lane

  // The totals of one cell, for so many that did the same.
  HWY_INLINE void add_alike(const StepTotals& one, Word cells) {
    objects += one.objects * cells;
    for (int channel = 0; channel < channels; ++channel) moved[channel] += one.moved[channel] * cells;
  }
};

// `Advance` returns false, changing nothing, to leave a vector's cells to the rules themselves.
template <auto Advance, class Rules>
HWY_INLINE StepTotals advance_in_lanes(const Rules& given_rules, const Broadcast& given_broadcast, Cell cell,
                                       std::uint32_t end) {
  // Copies, so that the compiler knows that no store to a plane changes them.
  const Rules rules = given_rules;
  const Broadcast broadcast = given_broadcast;
  const auto lanes = static_cast<std::uint32_t>(hn::Lanes(Tag()));
  LaneTotals totals{{}, all(0)};
  StepTotals singly;
  for (; cell.index < end; cell.index += lanes) {
    if (cell.index + lanes > end ||
        !Advance(rules, {cell.planes + cell.index, cell.stride, cell.index}, broadcast, totals))
      singly.add(advance_range(rules, broadcast, cell, std::min(cell.index + lanes, end)));
  }
  singly.add(totals);
  singly.objects -= hn::ReduceSum(Tag(), totals.lost);
  return singly;
}
