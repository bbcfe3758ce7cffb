#pragma once

#include "sim/membrane/engine.hpp"

// The generic GPU engine, and its tables of rules. Only make_dense_engine needs CUDA.
namespace rotor::membrane {

// Why the generic GPU engine cannot take the model, or nothing if it can.
std::optional<std::string> dense_unavailable_reason(const Model& model);
// Counts in a membrane's row: one for each symbol, padded so that every row starts a 128-byte line.
std::size_t dense_row_length(const Model& model);
std::size_t dense_bytes_per_membrane(const Model& model);

// Rules go by rank, their place in this step's order of choice: the lower rank takes an object first.
using Rank = std::uint32_t;

// The rules by rank. A seed shuffles them anew for each step.
std::vector<RuleId> dense_rule_order(const Model& model, std::optional<std::uint64_t> seed, std::int64_t step);

namespace dense {
// The words at the start of a step's report. The counts sent to the skin follow, by symbol.
enum Report : std::uint32_t { AnyApplies, Overflowed, Objects, Inbox };
}  // namespace dense

struct DenseMembrane {
  std::uint32_t kind = 0;    // its label and charge
  std::uint32_t origin = 0;  // its row one step ago
  Rank chosen = none;        // the rule other than evolution that it applied then
};

// What a symbol can do in a membrane of one kind.
struct DenseEntry {
  Rank evolution = none;
  Rank exclusive = none;  // only if it outranks the evolution, which would leave it nothing
};

struct DenseRule {
  MembraneAction action = MembraneAction::Keep;
  std::uint32_t new_kind = 0;
  std::uint32_t sibling_kind = 0;
  Symbol taken = none;  // from inside
  Symbol to_outside = none;
  Symbol to_sibling = none;
  std::uint32_t first_product = 0;  // what stays inside
  std::uint32_t end_product = 0;
};

struct DenseRules {
  // `order` lists the rules by rank.
  DenseRules(const Model& model, std::vector<RuleId> rule_order);

  std::vector<RuleId> order;
  std::vector<DenseEntry> entries;  // a row for each kind
  std::vector<DenseRule> rules;
  std::vector<Item> products;
  std::vector<std::vector<Rank>> skin_takers;  // by symbol: the skin's own rules, and the send-in rules
};

// Every membrane has a count for every symbol, and all memory is taken at the start:
// for `membranes` of them or, if that is 0, for as many as the model may come to have.
std::unique_ptr<Engine> make_dense_engine(const SharedProblem& problem, const EngineOptions& options,
                                          std::size_t membranes);

}  // namespace rotor::membrane
