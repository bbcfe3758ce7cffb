#include "sim/membrane/specific/batched_cells.hpp"

#include <bit>

#include "sim/membrane/family.hpp"

namespace rotor::membrane {
namespace {

// A step of the first cell alone. If it divides, the chosen daughter takes its place.
StepTotals step_alone(Cells& cells, const Broadcast& broadcast, std::uint32_t daughter) {
  const StepTotals totals = cells.step(1, broadcast, true);
  if (broadcast.divide && daughter != 0) cells.write_first(cells.read(1));
  return totals;
}

}  // namespace

BatchedCells::BatchedCells(const Problem& problem, const SpecificModel& specific, const EngineOptions& options,
                           std::uint32_t batch_size)
    : problem_(problem),
      specific_(specific),
      free_divisions_(std::countr_zero(batch_size)),
      fixed_divisions_(problem.divisions - free_divisions_),
      batch_(specific.make_cells(options, batch_size)),
      // One step more than is taken tells whether the system has halted.
      totals_(std::min(options.max_steps, problem.stages.back().last_step) + 1) {}

std::vector<std::uint32_t> BatchedCells::run_batch(std::uint32_t batch) {
  batch_->write_first(specific_.first_cell());
  std::uint32_t count = 1;
  for (int step = 0; step < std::ssize(totals_); ++step) {
    const Broadcast broadcast = specific_.broadcast(step);
    if (step >= fixed_divisions_) {
      totals_[step].add(batch_->step(count, broadcast, true));
      if (broadcast.divide) count *= 2;
      continue;
    }
    // Many batches share this ancestor, and the first of them counts it.
    const StepTotals totals = step_alone(*batch_, broadcast, batch >> step & 1);
    if (batch >> step == 0) totals_[step].add(totals);
  }
  std::vector<std::uint32_t> solutions;
  const ProgressScale& scale = problem_.progress;
  if (std::ssize(totals_) < scale.decided_from) return solutions;
  const auto map = [&](const MapWindow& window) { return batch_->map(window, count, scale.goal); };
  for (const std::uint32_t place : find_on_map(map, count, scale.goal, SIZE_MAX))
    solutions.push_back(place << fixed_divisions_ | batch);
  return solutions;
}

std::optional<double> BatchedCells::prepare() {
  if (steps_ < free_divisions_ || batches_run_ == batches()) return std::nullopt;
  std::ranges::copy(run_batch(batches_run_), std::back_inserter(solutions_));
  return static_cast<double>(++batches_run_) / batches();
}

void BatchedCells::write_first(std::span<const Word> words) {
  batch_->write_first(words);
  steps_ = 0;
}

std::vector<Word> BatchedCells::read(std::uint32_t index) const {
  const std::unique_ptr<Cells> alone = specific_.make_cells({.threads = 1}, 2);
  alone->write_first(specific_.first_cell());
  for (int step = 0; step < steps_; ++step)
    step_alone(*alone, specific_.broadcast(step), step < problem_.divisions ? index >> step & 1 : 0);
  return alone->read(0);
}

StepTotals BatchedCells::step(std::uint32_t count, const Broadcast& broadcast, bool commit) {
  if (!commit && broadcast.divide) return {.active = count};
  while (prepare()) continue;
  if (steps_ == std::ssize(totals_)) throw LimitReached("the batches were run only this far");
  // Until the cells outgrow one batch they run as usual, so the first steps need no wait.
  const StepTotals totals = steps_ < free_divisions_ ? batch_->step(count, broadcast, true) : totals_[steps_];
  steps_ += commit && totals.active > 0;
  return totals;
}

std::vector<MapValue> BatchedCells::map(const MapWindow& window, std::uint32_t count, std::uint32_t unmarked) const {
  std::vector<MapValue> values(static_cast<std::size_t>(window.width) * window.height);
  MapWindow first_of_each = window;
  first_of_each.quantity = MapQuantity::Objects;
  for (int pixel = 0; pixel < std::ssize(values); ++pixel)
    values[pixel] = map_pixel(first_of_each, pixel, count, [](std::uint32_t) { return 0; });
  for (const std::uint32_t solution : solutions_) {
    const MapPoint point = map_point(solution);
    const int x = (point.x >> window.level) - window.x, y = (point.y >> window.level) - window.y;
    if (solution < count && x >= 0 && x < window.width && y >= 0 && y < window.height)
      values[y * window.width + x] = unmarked + 1;
  }
  return values;
}

}  // namespace rotor::membrane
