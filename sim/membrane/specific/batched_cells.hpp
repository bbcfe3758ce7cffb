#pragma once

#include "sim/membrane/specific/specific_model.hpp"

namespace rotor::membrane {

// More cells than the memory holds, for a family whose cells are independent (see Family). A batch is the cells that
// took the same way at the first divisions. Each runs in turn from the first step to the last, and leaves only its
// totals for each step and its solutions. Any one cell can be read, as it is then run again by itself.
class BatchedCells final : public Cells {
 public:
  // `options.memory` must hold `batch_size` cells, which is a power of two.
  BatchedCells(const Problem& problem, const SpecificModel& specific, const EngineOptions& options,
               std::uint32_t batch_size);

  // Runs one more batch if the coming step needs them all. Returns the share that has run, or nothing if it need not.
  std::optional<double> prepare();
  std::uint32_t batches() const { return std::uint32_t{1} << fixed_divisions_; }
  // Adds its totals to those of the steps, and returns its solutions.
  std::vector<std::uint32_t> run_batch(std::uint32_t batch);

  void write_first(std::span<const Word> words) override;
  std::vector<Word> read(std::uint32_t index) const override;
  StepTotals step(std::uint32_t count, const Broadcast& broadcast, bool commit) override;
  // Of progress, whatever the window asks for.
  std::vector<MapValue> map(const MapWindow& window, std::uint32_t count, std::uint32_t unmarked) const override;

 private:
  const Problem& problem_;
  const SpecificModel& specific_;
  int free_divisions_;   // the last ones, whose daughters all stay in the batch
  int fixed_divisions_;  // the first ones, where the batch's number says which daughter is kept
  std::unique_ptr<Cells> batch_;
  std::int64_t steps_ = 0;
  std::uint32_t batches_run_ = 0;
  std::vector<StepTotals> totals_;  // by step
  std::vector<std::uint32_t> solutions_;
};

}  // namespace rotor::membrane
