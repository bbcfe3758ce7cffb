#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "sim/membrane/measurement.hpp"
#include "sim/membrane/notation.hpp"

// A running system as a panel shows it: ready to draw, and small however large the system is.
namespace rotor::membrane {

struct ShownObjects {
  struct Object {
    Term term;
    bool changed = false;  // the last step changed its count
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
};

struct ShownFiring {
  std::vector<Term> rule;
  Count times = 0;
};

struct Inspection {
  ShownMembrane membrane;
  double objects = 0;
  ShownObjects gone;  // held one step ago, and no longer
  std::vector<ShownFiring> firings;
  std::size_t firings_left_out = 0;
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
  double seconds = 0;  // that the engine took to reach this step

  ShownObjects environment;
  std::vector<ShownMembrane> shown;  // all of them while they are few, else the first
  Inspection inspection;
  MapPicture map;
  std::shared_ptr<const Links> links;
  std::vector<Sample> history;  // as far as any run has come, thinned when long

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
Links links_of(const Model& model);
// Until the step from which progress is decided, the map shows objects in its place.
MapPicture draw_map(const Problem& problem, const Engine& engine, const MapRequest& request);
Inspection inspect(const Problem& problem, const Engine& engine, std::size_t index);

}  // namespace rotor::membrane
