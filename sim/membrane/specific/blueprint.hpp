#pragma once

#include <string_view>

#include "sim/membrane/problem.hpp"
#include "sim/membrane/specific/cells.hpp"

namespace rotor::membrane {

// Builds a multiset from the names that a family's P-Lingua file gives its objects.
class Contents {
 public:
  explicit Contents(const Model& model) : model_(model) {}

  template <class... Subscripts>
  void add(Count count, std::string_view letter, Subscripts... subscripts) {
    if (count > 0) add_named(count, letter, {static_cast<std::int64_t>(subscripts)...});
  }
  Multiset multiset() const { return normalised(items_); }

 private:
  void add_named(Count count, std::string_view letter, std::initializer_list<std::int64_t> subscripts);

  const Model& model_;
  std::vector<Item> items_;
};

// The host's side of a family: the hub with its rules, and how to read and write a cell.
class Blueprint {
 public:
  Blueprint() = default;
  Blueprint(const Blueprint&) = delete;
  Blueprint& operator=(const Blueprint&) = delete;
  virtual ~Blueprint() = default;

  virtual AnyRules rules() const = 0;
  virtual std::span<const Word> tables() const { return {}; }
  virtual std::vector<Word> first_cell() const = 0;
  virtual void describe_cell(CellView cell, Contents& contents) const = 0;
  // One for each object that a cell begins with.
  virtual std::vector<bool> slots(CellView cell) const = 0;

  // The hub is the only state here.
  virtual void reset_hub() = 0;
  virtual Offer offer(std::int64_t steps) const = 0;
  // Returns whether a rule of the hub's own applies. With no tally, changes nothing.
  virtual bool step_hub(std::int64_t steps, const Tally* cells) = 0;
  virtual Charge describe_hub(Contents& hub, Contents& environment) const = 0;
};

std::unique_ptr<Blueprint> active_sat_blueprint(const Formula& formula);
std::unique_ptr<Blueprint> tissue_sat_blueprint(const Formula& formula);
std::unique_ptr<Blueprint> factorization_blueprint(std::uint64_t number);

// A formula's literals in the order of their slots.
struct LiteralSlots {
  struct Literal {
    int clause = 0;  // both from 1
    int variable = 0;
    bool negated = false;
  };

  explicit LiteralSlots(const Formula& formula);
  int words() const { return static_cast<int>((literals.size() + word_bits - 1) / word_bits); }

  std::vector<Literal> literals;
  std::vector<Word> clause_starts;  // and the end
};

inline void fill_slot(Word* words, std::size_t slot) { words[slot / word_bits] |= Word{1} << slot % word_bits; }

}  // namespace rotor::membrane
