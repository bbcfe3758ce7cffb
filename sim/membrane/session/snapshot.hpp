#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "sim/membrane/measurement.hpp"
#include "sim/membrane/session/computation_tree.hpp"
#include "sim/membrane/session/numbering.hpp"
#include "sim/membrane/session/rule_listing.hpp"

// A running system as a panel shows it: ready to draw, and small however large the system is.
namespace rotor::membrane {

struct ShownObjects {
  static constexpr std::size_t max_objects = 1000;

  struct Object {
    Term term;
    bool changed = false;           // the last step changed its count
    std::uint32_t taken_by = none;  // the schema of the rule that a selection gives these copies to
  };
  std::vector<Object> objects;  // in reading order
  std::size_t left_out = 0;
};

struct ShownMembrane {
  std::size_t index = 0;
  std::uint32_t parent = none;
  Label label = 0;
  Charge charge = Charge::Neutral;
  bool charge_changed = false;
  ShownObjects contents;
  Candidate candidate;
  std::set<Label> communicated_with;  // in a tissue, in the last step
  bool is_solution = false;           // once a family has halted
};

struct ShownFiring {
  std::vector<Term> rule;
  Count times = 0;
  std::uint32_t schema = 0;
};

struct ShownFirings {
  std::vector<ShownFiring> firings;
  std::size_t left_out = 0;
};

struct ShownContest {
  struct Rival {
    ShownFiring firing;
    std::string where;  // "in #3", unless that is the contest's place
    std::optional<std::size_t> way_with_more;
  };

  std::string place;         // "Membrane #2"
  std::size_t membrane = 0;  // the number of the first that it is about
  ShownObjects scarce;       // none if the rules want only the membrane itself
  std::vector<Rival> rivals;
  std::size_t rivals_left_out = 0;
  std::size_t ways = 0;
  bool all_ways = true;
  std::optional<std::size_t> way;  // the one that is selected, if it is among those listed
};

// The first half of the coming step.
struct ShownSelection {
  std::vector<ShownObjects> regions;  // the environment, then each membrane
  ShownFirings selected;
  std::vector<ShownContest> contests;
  bool all_contests = true;
};

// By schema.
struct RuleActivity {
  std::set<std::uint32_t> applicable;  // known only while all membranes are shown
  std::map<std::uint32_t, double> applied;
  bool in_all_membranes = true;  // or else `applied` is of the inspected one
};

struct Inspection {
  ShownMembrane membrane;
  double objects = 0;
  ShownObjects gone;  // held one step ago, and no longer
  ShownFirings applied;
  std::optional<std::size_t> dissolved;  // the number of the one that was asked for, whose objects have come here
};

struct Sample {
  double step = 0;
  double membranes = 0;
  double objects = 0;
};

struct MapRequest {
  MapWindow window;
  bool whole = false;  // all membranes, in no more pixels than the window has
  bool operator==(const MapRequest&) const = default;
};

// What snapshots should show.
struct ViewRequest {
  std::size_t inspected = 0;  // by its number
  MapRequest map;
  bool selection = false;
  int tree_depth = 0;  // 0 for no tree
  bool operator==(const ViewRequest&) const = default;
};

// The pairs of labels that a tissue's rules join, the lower first.
using Links = std::set<std::pair<Label, Label>>;

struct MapPicture {
  MapWindow window;
  std::vector<MapValue> values;
};

struct Snapshot {
  static constexpr std::size_t max_shown = 65;

  SharedProblem problem;
  EngineOptions options;
  std::int64_t step = 0;
  std::optional<std::int64_t> last_step;  // once a run has halted
  std::string stopped;                    // the limit that the next step meets, if it has been tried
  bool rules_competed = false;            // as the engine tells it
  std::optional<Answer> answer;           // while halted
  std::size_t membranes = 0;
  double objects = 0;
  std::size_t bytes = 0;
  std::size_t batches = 1;
  double seconds = 0;  // that the engine took to reach this step

  ShownObjects environment;
  std::vector<ShownMembrane> shown;  // all of them while they are few, else the first
  Inspection inspection;
  MapPicture map;
  std::shared_ptr<const Links> links;
  std::vector<Sample> history;  // as far as any run has come, thinned when long
  Numbering numbering;

  std::shared_ptr<const RuleListing> listing;
  RuleActivity activity;
  // These two are there if they were asked for and all membranes are shown; a halted system has no selection.
  std::optional<ShownSelection> selection;
  std::shared_ptr<const ComputationTree> tree;
  std::vector<std::size_t> tree_nodes_now;  // those of this step and configuration
  std::size_t steps_chosen_by_hand = 0;

  bool shows_all() const { return shown.size() == membranes; }
};

// One engine's part in a comparison.
struct EngineResult {
  EngineKind kind = EngineKind::Generic;
  Processor processor = Processor::Cpu;
  std::optional<Measurement> result;
  std::string failure;  // why there will be no result
};

struct Comparison {
  SharedProblem problem;
  std::vector<EngineResult> engines;
};

// `before` is null where there is nothing to compare with.
ShownObjects show(const Model& model, const Multiset& objects, const Multiset* before);
ShownMembrane show(const Problem& problem, const Engine& engine, std::size_t index);
// "The skin", "Membrane #3" or "Cell #3".
std::string name_of_membrane(const Model& model, std::size_t number);
// Only the generic CPU engine can be told what to select.
inline bool takes_choices(const EngineOptions& options) {
  return options.kind == EngineKind::Generic && options.processor == Processor::Cpu;
}
ShownFirings show(const Model& model, const RuleListing& listing, std::span<const Firing> firings);
Links links_of(const Model& model);
// Until the step from which progress is decided, the map shows objects in its place, unless they run in batches.
MapPicture draw_map(const Problem& problem, const Engine& engine, const MapRequest& request);
// Without the rules applied.
Inspection inspect(const Problem& problem, const Engine& engine, std::size_t index);

}  // namespace rotor::membrane
