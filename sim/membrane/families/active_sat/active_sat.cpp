#include <algorithm>
#include <utility>

#include "sim/membrane/families/active_sat/rules.hpp"
#include "sim/membrane/families/sat.hpp"
#include "sim/membrane/specific/specific_model.hpp"

namespace rotor::membrane {
namespace {

using Rules = ActiveSatRules;
constexpr EngineKind generic = EngineKind::Generic, specific = EngineKind::Specific;

class ActiveSat final : public SpecificModelOf<Rules> {
 public:
  explicit ActiveSat(const Formula& formula)
      : SpecificModelOf({}), n_(formula.variables), m_(static_cast<int>(formula.clauses.size())), slots_(formula) {
    rules_ = {static_cast<Word>(n_), static_cast<Word>(m_), slots_.words()};
    tables_ = slots_.clause_starts;
    tables_.resize(rules_.falsified_table(n_, false));
    for (std::size_t slot = 0; slot < slots_.literals.size(); ++slot) {
      const auto& literal = slots_.literals[slot];
      fill_slot(&tables_[rules_.falsified_table(literal.variable - 1, !literal.negated)], slot);
    }
  }

  std::vector<Word> first_cell() const override {
    std::vector<Word> words(rules_.planes());
    Cell{words.data(), 1}.set_header(Rules::Header{.holds_d = 1});
    for (std::size_t slot = 0; slot < slots_.literals.size(); ++slot) fill_slot(&words[Rules::slots], slot);
    return words;
  }

  void describe_cell(CellView cell, Contents& contents) const override {
    const auto h = cell.header<Rules::Header>();
    contents.add(h.holds_d, "d", h.resolved + 1);
    contents.add(h.holds_c, "c", h.passed + 1);
    for (Word slot = 0; slot < slots_.literals.size(); ++slot) {
      if (!cell.slot(Rules::slots, slot)) continue;
      const auto [clause, variable, negated] = slots_.literals[slot];
      if (variable > h.resolved) {
        contents.add(1, negated ? "nx" : "x", clause, variable - h.resolved);
      } else {
        const int age_when_made = 2 * variable - 1;
        contents.add(1, "r", std::max(0, clause - h.passed), std::min(2 * n_, 1 + h.age - age_when_made));
      }
    }
  }

  std::vector<bool> slots(CellView cell) const override {
    const auto h = cell.header<Rules::Header>();
    std::vector<bool> full{h.holds_d || h.holds_c};
    for (Word slot = 0; slot < slots_.literals.size(); ++slot) full.push_back(cell.slot(Rules::slots, slot));
    return full;
  }

  void reset_root() override { skin_ = {}; }

  Broadcast broadcast(std::int64_t steps) const override {
    const bool sends_d = skin_.d > 0 && skin_.d_index < n_;
    const int message = sends_d ? Rules::GiveD : skin_.e > 0 ? Rules::GiveE : skin_.r > 0 ? Rules::GiveR : 0;
    return {steps % 3 == 0 && steps / 3 < n_, message};
  }

  bool step_root(std::int64_t steps, const StepTotals* cells) override {
    Skin next = skin_;
    apply_own_rules(next);
    const bool applied = next != skin_;
    if (cells == nullptr) return applied;
    const int message = broadcast(steps).message;
    (message == Rules::GiveD ? next.d : message == Rules::GiveE ? next.e : next.r) -= cells->moved[Rules::Taken];
    next.d += cells->moved[Rules::SentD];
    next.d_index += cells->moved[Rules::SentD] > 0;
    next.r += cells->moved[Rules::SentR];
    next.c_arrived += cells->moved[Rules::SentC];
    skin_ = next;
    return applied;
  }

  Charge describe_root(Contents& root, Contents& environment) const override {
    root.add(skin_.d, "d", skin_.d_index);
    root.add(skin_.e, "e");
    root.add(skin_.r, "r", 1, 2 * n_);
    root.add(skin_.c_arrived, "c", m_ + 1);
    root.add(skin_.c_counted, "c", m_ + 2);
    root.add(skin_.t, "t");
    environment.add(skin_.sent_t, "t");
    environment.add(skin_.sent_yes, "yes");
    environment.add(skin_.sent_no, "no");
    return skin_.charge;
  }

 private:
  struct Skin {
    Charge charge = Charge::Neutral;
    int d_index = 0;
    Count d = 0, e = 0, r = 0, c_arrived = 0, c_counted = 0, t = 0;
    Count sent_t = 0, sent_yes = 0, sent_no = 0;
    bool operator==(const Skin&) const = default;
  };

  // Guards read skin_, the start of the step.
  void apply_own_rules(Skin& next) const {
    const auto send_out = [&](Count& held, Count& sent, Charge charge) {
      --held;
      ++sent;
      next.charge = charge;
    };
    if (skin_.charge == Charge::Positive && skin_.c_counted > 0)
      send_out(next.c_counted, next.sent_yes, Charge::Negative);
    if (skin_.charge != Charge::Neutral) return;
    const int last_d = 3 * n_ + 2 * m_ + 3;
    if (skin_.d_index >= n_ && skin_.d_index < last_d) ++next.d_index;
    if (skin_.d_index == 3 * n_ - 2 && skin_.d_index >= n_) next.e += skin_.d;
    next.t += skin_.c_arrived;
    next.c_counted += std::exchange(next.c_arrived, 0);
    if (skin_.t > 0) {
      send_out(next.t, next.sent_t, Charge::Positive);
    } else if (skin_.d_index == last_d) {
      send_out(next.d, next.sent_no, Charge::Positive);
    }
  }

  int n_;
  int m_;
  LiteralSlots slots_;
  Skin skin_;
};

std::string object_of(const LiteralSlots::Literal& literal) {
  return fmt::format("{}{{{},{}}}", literal.negated ? "nx" : "x", literal.clause, literal.variable);
}

void plan(Problem& problem) {
  const int n = problem.divisions = problem.formula().variables, m = static_cast<int>(problem.formula().clauses.size());
  problem.stages = {
      {"generation", 3 * n - 1, "every membrane divides on each variable and drops the literals made false"},
      {"synchronisation", 5 * n - 1, "each r, a true literal, ages until all have the same subscript"},
      {"checking", 5 * n + 2 * m - 1, "c counts the clauses; a membrane stops at its first false one"},
      {"output", 5 * n + 2 * m + 3, "the skin answers yes if any membrane passed every clause"}};
  problem.progress = {.goal = static_cast<std::uint32_t>(m), .decided_from = 5 * n - 1};
  for (int j = 0; j < m; ++j) problem.mark(fmt::format("c{{{}}}", j + 1), j);
}

// No object holds the assignment. The bits of a membrane's number say which daughter it was at each division.
Candidate candidate(const Problem& problem, const Engine& engine, std::size_t index) {
  Numbers assignment;
  for (int v = 1; v <= divisions_so_far(engine); ++v) assignment.push_back(((index - 1) >> (v - 1) & 1) != 0 ? -v : v);
  return sat_candidate(problem, assignment);
}

}  // namespace

extern const Family active_sat{.name = "active",
                               .title = "Active membranes",
                               .summary = "Solve it with charged membranes in a skin",
                               .model_file = "active_sat/sat_active.pli",
                               .input = &formula_input,
                               .steps_per_division = 3,
                               .benchmarks = {{12, generic},
                                              {12},
                                              {16, generic},
                                              {16},
                                              {22},
                                              {24, specific, true},
                                              {26, specific, true},
                                              {28, specific, true}},
                               .main_module = [](const Input& input) { return sat_main_module(input, object_of); },
                               .plan = plan,
                               .answer = sat_answer,
                               .candidate = candidate,
                               .specific_model = make_specific_model<ActiveSat, Formula>};

}  // namespace rotor::membrane
