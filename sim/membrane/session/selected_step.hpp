#pragma once

#include "sim/membrane/generic/choices.hpp"
#include "sim/membrane/session/snapshot.hpp"

namespace rotor::membrane {

// One step of a small system, with all that the engines do not keep: which rule takes which objects, and where.
struct SelectedStep {
  Configuration before;
  RuleUses uses;
};

// Over all membranes.
std::vector<Firing> firings_of(const SelectedStep& step);
// Those that took from or gave to a membrane of the configuration after the step, whoever was their subject.
std::vector<Firing> firings_touching(const Model& model, const RuleIndex& index, const SelectedStep& step,
                                     std::size_t membrane);

ShownSelection show(const Model& model, const RuleListing& listing, const Numbering& numbering,
                    const SelectedStep& step, const Choices& choices);

}  // namespace rotor::membrane
