#pragma once

#include <fmt/ranges.h>

#include "rotor_build.hpp"
#include "sim/membrane/engine.hpp"
#include "sim/membrane/specific/cpu_cells.hpp"

namespace rotor::membrane {

// Builds a multiset from the names that a family's P-Lingua file gives its objects.
class Contents {
 public:
  explicit Contents(const Model& model) : model_(model) {}

  template <class... Subscripts>
  void add(Count count, std::string_view letter, Subscripts... subscripts) {
    if (count == 0) return;
    const std::vector<std::int64_t> indices{static_cast<std::int64_t>(subscripts)...};
    const auto name = indices.empty() ? std::string(letter) : fmt::format("{}{{{}}}", letter, fmt::join(indices, ","));
    const Symbol symbol = model_.alphabet.find(name);
    if (symbol == none) throw std::logic_error(name + " is not in the family's alphabet");
    items_.push_back({symbol, count});
  }
  Multiset multiset() const { return normalised(items_); }

 private:
  const Model& model_;
  std::vector<Item> items_;
};

// The host's side of a family: the root with its rules, and how to read and write a cell.
class SpecificModel {
 public:
  virtual ~SpecificModel() = default;

  // The cells must not outlive the model.
  virtual std::unique_ptr<Cells> make_cells(const EngineOptions& options, std::size_t capacity) const = 0;
  virtual std::size_t bytes_per_cell() const = 0;
  virtual std::size_t table_bytes() const = 0;
  virtual Charge charge(CellView cell) const = 0;
  virtual std::vector<Word> first_cell() const = 0;
  virtual void describe_cell(CellView cell, Contents& contents) const = 0;
  // One for each object that a cell begins with.
  virtual std::vector<bool> slots(CellView cell) const = 0;

  // The root is the only state here.
  virtual void reset_root() = 0;
  virtual Broadcast broadcast(std::int64_t steps) const = 0;
  // Returns whether a rule of the root's own applies. With null totals, changes nothing.
  virtual bool step_root(std::int64_t steps, const StepTotals* cells) = 0;
  virtual Charge describe_root(Contents& root, Contents& environment) const = 0;
};

// The part that follows from a cell's rules.
template <class Rules>
class SpecificModelOf : public SpecificModel {
 public:
  explicit SpecificModelOf(const Rules& rules) : rules_(rules) {}

  std::unique_ptr<Cells> make_cells(const EngineOptions& options, std::size_t capacity) const override {
    Rules rules = rules_;
    rules.tables = tables_.data();
#if ROTOR_HAS_CUDA
    if (options.processor == Processor::Gpu) return make_gpu_cells(rules, tables_, capacity);
#endif
    return std::make_unique<CpuCells<Rules>>(rules, capacity, options.threads);
  }
  std::size_t bytes_per_cell() const override { return sizeof(Word) * rules_.planes(); }
  std::size_t table_bytes() const override { return sizeof(Word) * tables_.size(); }
  Charge charge(CellView cell) const override { return rules_.charge(cell); }

 protected:
  Rules rules_;
  std::vector<Word> tables_;
};

template <class Derived, class InputValue>
std::unique_ptr<SpecificModel> make_specific_model(const Input& input) {
  return std::make_unique<Derived>(std::get<InputValue>(input));
}

}  // namespace rotor::membrane
