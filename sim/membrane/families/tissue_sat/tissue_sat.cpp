#include <algorithm>

#include "sim/membrane/families/sat.hpp"
#include "sim/membrane/families/tissue_sat/rules.hpp"
#include "sim/membrane/specific/specific_model.hpp"

namespace rotor::membrane {
namespace {

using Rules = TissueSatRules;

Rules rules_for(const Formula& formula) {
  const Word n = formula.variables, m = formula.clauses.size(), synchronised = 2 * n + m + 1;
  return {n, m, synchronised, synchronised + n * m, synchronised + n * m + m};
}

class TissueSat final : public SpecificModelOf<Rules> {
 public:
  explicit TissueSat(const Formula& formula)
      : SpecificModelOf(rules_for(formula)), n_(formula.variables), slots_(formula) {
    rules_.words = slots_.words();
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
  }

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
    contents.add(counts, "b", std::min<Word>(h.d, rules_.synchronised));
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

  void reset_root() override { root_ = {}; }

  Broadcast broadcast(std::int64_t steps) const override {
    if (root_.counter == n_ + 1 && root_.counters > 0) return {false, Rules::GiveCounters};
    if (root_.asking != none && root_.holds_yes && root_.f > 0) return {false, Rules::GiveYes, root_.asking};
    return {steps < n_};
  }

  bool step_root(std::int64_t steps, const StepTotals* cells) override {
    Root next = root_;
    apply_own_rules(next);
    const bool applied = next != root_;
    if (cells == nullptr) return applied;
    const Count taken = cells->moved[Rules::Taken];
    if (broadcast(steps).message == Rules::GiveCounters) {
      next.counters -= taken;
      next.f += taken;
      next.g += taken;
    } else if (taken > 0) {
      next.holds_yes = false;
      --next.f;
    }
    next.sent_yes += cells->moved[Rules::SentYes];
    next.asking = cells->first;
    root_ = next;
    return applied;
  }

  Charge describe_root(Contents& root, Contents& environment) const override {
    for (const char* letter : {"b", "c", "d"}) root.add(root_.counters, letter, root_.counter);
    root.add(!root_.rejected, "e", root_.e);
    root.add(root_.f, "f");
    root.add(root_.g, "g");
    root.add(root_.holds_yes, "yes");
    root.add(!root_.holds_yes, "d", rules_.counted);
    (root_.rejected ? environment : root).add(1, "no");
    environment.add(root_.sent_yes, "yes");
    return Charge::Neutral;
  }

 private:
  // Cell 1.
  struct Root {
    int counter = 1;  // the subscript of b, c and d, of which there are `counters` each
    Word e = 1;
    Count counters = 1, f = 0, g = 0, sent_yes = 0;
    bool holds_yes = true;
    bool rejected = false;
    std::uint32_t asking = none;  // the first cell to have counted every clause
    bool operator==(const Root&) const = default;
  };

  void apply_own_rules(Root& next) const {
    if (root_.counter <= n_) {
      ++next.counter;
      next.counters *= 2;
    }
    next.f -= root_.f / 2;
    if (root_.e <= rules_.counted + 1) {
      ++next.e;
    } else if (root_.f > 0 && !root_.rejected) {
      --next.f;
      next.rejected = true;
    }
  }

  int n_;
  LiteralSlots slots_;
  Root root_;
};

std::string object_of(const LiteralSlots::Literal& literal) {
  return fmt::format("{}{{{},{}}}", literal.negated ? "sp" : "s", literal.variable, literal.clause);
}

void plan(Problem& problem) {
  const Rules rules = rules_for(problem.formula());
  const int n = problem.divisions = problem.formula().variables;
  problem.stages = {
      {"generation", n, "every cell divides on each variable while cell 1 doubles its counters"},
      {"exchange", n + 1, "cell 1 hands b, c and d to every cell"},
      {"synchronisation", rules.synchronised, "each variable yields a copy of its value for every clause"},
      {"marking", rules.marked, "one true literal a step becomes r, the mark of its clause"},
      {"counting", rules.counted, "d passes a clause only if it is marked"},
      {"output", rules.counted + 2, "a cell that passed every clause fetches yes; otherwise cell 1 sends no"}};
  problem.progress = {.goal = rules.clauses, .decided_from = rules.marked};
  for (Word j = 0; j < rules.clauses; ++j) problem.mark(fmt::format("d{{{}}}", rules.marked + j), j);
}

Candidate candidate(const Problem& problem, const Engine& engine, std::size_t index) {
  Numbers assignment;
  for (const Item& item : engine.membrane(index).objects) {
    const std::string& name = problem.model.alphabet[item.symbol];
    if (name[0] == 'T' || name[0] == 'F') assignment.push_back(std::stoll(name.substr(2)) * (name[0] == 'T' ? 1 : -1));
  }
  std::ranges::sort(assignment, {}, [](std::int64_t literal) { return std::abs(literal); });
  return sat_candidate(problem, assignment);
}

}  // namespace

extern const Family tissue_sat{.name = "tissue",
                               .title = "Tissue",
                               .summary = "Solve it with cells that trade objects",
                               .model_file = "tissue_sat/sat_tissue.pli",
                               .input = &formula_input,
                               .deterministic = false,
                               .benchmarks = {{22},
                                              {24, EngineKind::Specific, true},
                                              {26, EngineKind::Specific, true},
                                              {28, EngineKind::Specific, true}},
                               .main_module = [](const Input& input) { return sat_main_module(input, object_of); },
                               .plan = plan,
                               .answer = sat_answer,
                               .candidate = candidate,
                               .specific_model = make_specific_model<TissueSat, Formula>};

}  // namespace rotor::membrane
