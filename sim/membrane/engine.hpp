#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "sim/membrane/map.hpp"
#include "sim/membrane/problem.hpp"

namespace rotor::membrane {

enum class EngineKind { Generic, Specific };
enum class Processor { Cpu, Gpu };

const char* name_of(EngineKind kind);
const char* name_of(Processor processor);

struct EngineOptions {
  EngineKind kind = EngineKind::Generic;
  Processor processor = Processor::Cpu;
  std::optional<std::uint64_t> seed;   // without one, choice follows source order
  std::int64_t max_steps = INT64_MAX;  // lets a family that would not fit run its first steps
  std::size_t memory = 0;              // in bytes; 0 for most of what is free
  int threads = 0;                     // of the CPU engines; 0 for all
};

struct Firing {
  RuleId rule = 0;
  Count times = 0;
  auto operator<=>(const Firing&) const = default;
};

// What the last step did to one membrane.
struct LastStep {
  Membrane before;  // itself, or the membrane it split from
  std::vector<Firing> firings;
};

// A membrane that the last step dissolved, and its parent, as they were numbered before it.
struct Dissolution {
  std::size_t membrane = 0;
  std::size_t parent = 0;
  auto operator<=>(const Dissolution&) const = default;
};

// On the GPU each runs from its first launch until the host has the result. A specific engine only executes.
struct PhaseSeconds {
  double selection = 0;
  double execution = 0;
  bool operator==(const PhaseSeconds&) const = default;
};

// A running P system. Membranes are numbered from the skin, or a tissue's first cell. In a step the survivors keep
// their order and the second daughters follow, so all engines agree on the numbers.
class Engine {
 public:
  virtual ~Engine() = default;

  // Returns false, changing nothing, if no rule applies. Throws LimitReached, changing nothing, if it cannot go on.
  virtual bool step() = 0;
  virtual bool halted() = 0;
  virtual void reset() = 0;
  // Where the membranes run in batches, one step waits for them all. A caller that shows progress or can be cancelled
  // calls this first, until it returns nothing: it runs one batch, and returns the share that has run.
  virtual std::optional<double> run_batch() { return std::nullopt; }
  // With more than one, the map shows only progress.
  virtual std::size_t batches() const { return 1; }

  virtual std::int64_t steps() const = 0;
  virtual std::size_t membranes() const = 0;
  // In all membranes together.
  virtual double objects() const = 0;
  virtual Membrane membrane(std::size_t index) const = 0;
  // Without a tissue's unbounded objects.
  virtual Multiset environment() const = 0;
  // Empty at step 0, and after a step that failed.
  virtual std::optional<LastStep> last_step(std::size_t index) const = 0;
  // In order.
  virtual std::vector<Dissolution> dissolved() const { return {}; }
  // Since the first step.
  virtual PhaseSeconds phase_seconds() const = 0;
  // Whether source order has decided between rules so far, where a seed might have led elsewhere. Never for a family.
  virtual bool rules_competed() const { return false; }
  // Row by row.
  virtual std::vector<MapValue> map(const MapWindow& window) const = 0;

  // Memory held for the configurations.
  virtual std::size_t bytes() const = 0;
  // Which of a membrane's slots for objects are in use.
  virtual std::vector<bool> slots(std::size_t index) const = 0;
};

// Why this engine cannot run the problem at any size, or nothing if it can.
std::optional<std::string> unavailable_reason(const Problem& problem, EngineKind kind, Processor processor);
// Specific where the problem has such an engine.
EngineKind best_kind(const Problem& problem);
// The GPU where there is one, the engine takes the problem and it is large enough to gain.
Processor best_processor(const Problem& problem, EngineKind kind);
// Refuses an engine that is unavailable, and a family that is known not to fit in memory and cannot run in batches.
std::unique_ptr<Engine> make_engine(const SharedProblem& problem, const EngineOptions& options);

}  // namespace rotor::membrane
