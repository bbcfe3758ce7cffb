#include <algorithm>

#include "sim/membrane/specific/blueprint.hpp"

namespace rotor::membrane {
namespace {

using Rules = TissueSatRules;

class TissueSat final : public Blueprint {
 public:
  explicit TissueSat(const Formula& formula) : n_(formula.variables), plan_(formula), slots_(formula) {
    const auto word = [](auto value) { return static_cast<Word>(value); };
    rules_ = {word(n_),           word(formula.clauses.size()), word(plan_.synchronised),
              word(plan_.marked), word(plan_.counted),          slots_.words()};
    tables_ = slots_.clause_starts;
    tables_.resize(rules_.truth_table(rules_.words, 0));
    for (int slot = 0; slot < std::ssize(slots_.literals); ++slot) {
      const auto& literal = slots_.literals[slot];
      Word* table = &tables_[rules_.truth_table(slot / word_bits, (literal.variable - 1) / 8)];
      for (int byte = 0; byte < 256; ++byte) {
        const bool is_false = (byte >> (literal.variable - 1) % 8 & 1) != 0;
        if (is_false == literal.negated) fill_slot(table + byte, slot % word_bits);
      }
    }
    rules_.tables = tables_.data();
  }

  AnyRules rules() const override { return rules_; }
  std::span<const Word> tables() const override { return tables_; }

  std::vector<Word> first_cell() const override {
    std::vector<Word> words(rules_.planes());
    for (std::size_t slot = 0; slot < slots_.literals.size(); ++slot) fill_slot(&words[Rules::literals], slot);
    return words;
  }

  void describe_cell(CellView cell, Contents& contents) const override {
    const auto h = cell.header<Rules::Header>();
    std::vector<int> spent(n_ + 1);
    for (Word slot = 0; slot < slots_.literals.size(); ++slot) {
      const auto [clause, variable, negated] = slots_.literals[slot];
      const bool unmarked = cell.slot(Rules::literals, slot);
      contents.add(unmarked, negated ? "sp" : "s", variable, clause);
      contents.add(cell.slot(rules_.marks(), slot), "r", clause);
      spent[variable] += !unmarked;
    }
    for (int i = 1; i <= n_; ++i) {
      const bool is_false = cell.slot(Rules::values, i - 1);
      const int made = rules_.copies_made(h.d, i);
      if (made < 0) {
        contents.add(1, i > h.divided ? "a" : is_false ? "F" : "T", i);
      } else {
        contents.add(1, is_false ? "F" : "T", i, made + 1);
        contents.add(made - spent[i], is_false ? "f" : "t", i);
      }
    }
    const bool counts = h.d != 0;
    contents.add(!counts || h.gave_d, "f");
    contents.add(!counts, "g");
    contents.add(counts, "b", std::min<int>(h.d, plan_.synchronised));
    contents.add(counts, "c", n_ + 1);
    contents.add(counts && !h.gave_d, "d", +h.d);
    contents.add(h.holds_yes, "yes");
  }

  std::vector<bool> slots(CellView cell) const override {
    // The variables' slots, and those of f and g that the counters take over, are never empty.
    std::vector<bool> full(n_ + 2, true);
    for (Word slot = 0; slot < slots_.literals.size(); ++slot) {
      full.push_back(cell.slot(Rules::literals, slot) || cell.slot(rules_.marks(), slot));
    }
    return full;
  }

  void reset_hub() override { hub_ = {}; }

  Offer offer(std::int64_t steps) const override {
    if (hub_.counter == n_ + 1 && hub_.counters > 0) return {false, Rules::GiveCounters};
    if (hub_.asking != none && hub_.holds_yes && hub_.f > 0) return {false, Rules::GiveYes, hub_.asking};
    return {steps < n_};
  }

  bool step_hub(std::int64_t steps, const Tally* cells) override {
    Hub next = hub_;
    apply_own_rules(next);
    const bool applied = next != hub_;
    if (cells == nullptr) return applied;
    const Count taken = cells->moved[Rules::Taken];
    if (offer(steps).gift == Rules::GiveCounters) {
      next.counters -= taken;
      next.f += taken;
      next.g += taken;
    } else if (taken > 0) {
      next.holds_yes = false;
      --next.f;
    }
    next.sent_yes += cells->moved[Rules::SentYes];
    next.asking = cells->first;
    hub_ = next;
    return applied;
  }

  Charge describe_hub(Contents& hub, Contents& environment) const override {
    for (const char* letter : {"b", "c", "d"}) hub.add(hub_.counters, letter, hub_.counter);
    hub.add(!hub_.rejected, "e", hub_.e);
    hub.add(hub_.f, "f");
    hub.add(hub_.g, "g");
    hub.add(hub_.holds_yes, "yes");
    hub.add(!hub_.holds_yes, "d", plan_.counted);
    (hub_.rejected ? environment : hub).add(1, "no");
    environment.add(hub_.sent_yes, "yes");
    return Charge::Neutral;
  }

 private:
  // Cell 1.
  struct Hub {
    int counter = 1;  // the subscript of b, c and d, of which there are `counters` each
    int e = 1;
    Count counters = 1, f = 0, g = 0, sent_yes = 0;
    bool holds_yes = true;
    bool rejected = false;
    std::uint32_t asking = none;  // the first cell to have counted every clause
    bool operator==(const Hub&) const = default;
  };

  void apply_own_rules(Hub& next) const {
    if (hub_.counter <= n_) {
      ++next.counter;
      next.counters *= 2;
    }
    next.f -= hub_.f / 2;
    if (hub_.e <= plan_.counted + 1) {
      ++next.e;
    } else if (hub_.f > 0 && !hub_.rejected) {
      --next.f;
      next.rejected = true;
    }
  }

  int n_;
  TissuePlan plan_;
  LiteralSlots slots_;
  std::vector<Word> tables_;
  Rules rules_;
  Hub hub_;
};

}  // namespace

std::unique_ptr<Blueprint> tissue_sat_blueprint(const Formula& formula) { return std::make_unique<TissueSat>(formula); }

}  // namespace rotor::membrane
