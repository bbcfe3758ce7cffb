#include <cmath>
#include <tuple>

#include "sim/cell/cpu/segment_runner.hpp"
#include "sim/cell/cpu/tile.hpp"
#include "sim/cell/stepper_of.hpp"
#include "support/flush_denormals.hpp"
#include "support/thread_team.hpp"

// Cuts a sheet into tiles, or a volume into lists of segments, and hands them to threads.
namespace rotor::cell {
namespace {

constexpr int tile_bytes = 512 << 10;  // fits a core's own cache
constexpr int fewest_tile_cells = 8192;

int divide_up(int total, int part) { return (total + part - 1) / part; }

class CpuStepper {
 public:
  CpuStepper(ModelPtr model, int threads)
      : model_(std::move(model)),
        potential_(model_->require_potential()),
        updates_{Program(cell_update(*model_, false), *model_), Program(cell_update(*model_, true), *model_)},
        team_(threads),
        tiles_(threads, threads),
        segment_runners_(threads, threads) {}

  // A large model hardly notices the copying, so a wide halo would only add to its work.
  int steps_per_pass(int n, int /*bytes_per_value*/) const {
    const std::size_t operations = updates_[0].computation.order.size();
    return std::min(operations < 100 ? 8 : 2, n - 1);
  }

  template <class Real>
  void advance(Sheet<Real>& sheet, Step step, int steps) {
    const Program& program = updates_[sheet.paced != nullptr];
    const std::vector<Real> uniforms = program.uniforms<Real>(step.constants, step.dt);
    const double start = step.time;
    for (int done = 0, depth = 0; done < steps; done += depth) {
      depth = std::min(steps - done, steps_per_pass(sheet.n, sizeof(Real)));
      step.time = start + done * step.dt;
      for_each_tile<Real>(sheet.n, depth, [&](Tile<Real>& tile, Rectangle area) {
        tile.runner.use(program, uniforms);
        tile.load(sheet, area, depth, potential_, step.pace);
        tile.advance(step);
        tile.store(sheet);
      });
      std::swap(sheet.states, sheet.next);
    }
  }

  template <class Real>
  void evaluate(const Sheet<Real>& sheet, const Step& step, const Variable& variable, Real* out) {
    const Program program(variable_computation(*model_, variable, sheet.paced != nullptr), *model_);
    const std::vector<Real> uniforms = program.uniforms<Real>(step.constants, step.dt);
    for_each_tile<Real>(sheet.n, 0, [&](Tile<Real>& tile, Rectangle area) {
      tile.runner.use(program, uniforms);
      tile.load(sheet, area, 0, potential_, step.pace);
      tile.evaluate(step, out, sheet.pitch);
    });
  }

  template <class Real>
  void advance(Volume<Real>& volume, Step step, int steps) {
    const Program& program = updates_[volume.has_paced_cells];
    const std::vector<Real> uniforms = program.uniforms<Real>(step.constants, step.dt);
    const double start = step.time;
    for (int done = 0; done < steps; ++done) {
      step.time = start + done * step.dt;
      share_segments(volume, [&](SegmentRunner<Real>& runner, std::span<const int> segments) {
        runner.use(program, uniforms);
        runner.advance(volume, step, potential_, segments);
      });
      std::swap(volume.states[potential_], volume.next_potential);
    }
  }

  template <class Real>
  void evaluate(const Volume<Real>& volume, const Step& step, const Variable& variable, Real* out) {
    const Program program(variable_computation(*model_, variable, volume.has_paced_cells), *model_);
    const std::vector<Real> uniforms = program.uniforms<Real>(step.constants, step.dt);
    share_segments(volume, [&](SegmentRunner<Real>& runner, std::span<const int> segments) {
      runner.use(program, uniforms);
      runner.evaluate(volume, step, segments, out);
    });
  }

 private:
  template <class Real, class Action>
  void share_segments(const Volume<Real>& volume, const Action& action) {
    constexpr int most_in_a_block = 32, parts_a_thread = 4;
    const int count = static_cast<int>(volume.segments.size());
    const int part = divide_up(count, most_in_a_block * parts_a_thread * team_.size()) * most_in_a_block;
    team_.for_each(divide_up(count, part), [&](int index, int member) {
      const FlushDenormals flush;
      const int first = index * part;
      action(std::get<std::vector<SegmentRunner<Real>>>(segment_runners_)[member],
             volume.segments.subspan(first, std::min(part, count - first)));
    });
  }

  template <class Real, class Action>
  void for_each_tile(int n, int halo, const Action& action) {
    const int bytes_per_cell = static_cast<int>((model_->states.size() + 1) * sizeof(Real));
    const double cached = std::max(tile_bytes / bytes_per_cell, fewest_tile_cells);
    const double share = std::max(static_cast<double>(n) * n / team_.size(), 1024.0);
    const int cells = static_cast<int>(std::min(cached, share));
    // Long rows copy fastest, and should fill their padding.
    const int alignment = Tile<Real>::row_alignment;
    const int rough_width = divide_up(n, divide_up(n, static_cast<int>(3 * std::sqrt(cells))));
    const int width = divide_up(rough_width + 2 * halo, alignment) * alignment - 2 * halo;
    const int across = divide_up(n, width);
    // Every thread should have work until the end.
    const int rounds = divide_up(across * divide_up(n, std::max(cells / width, 1)), team_.size());
    const int height = divide_up(n, rounds * team_.size() / across);
    team_.for_each(across * divide_up(n, height), [&](int index, int member) {
      const FlushDenormals flush;
      const int left = index % across * width, top = index / across * height;
      action(std::get<std::vector<Tile<Real>>>(tiles_)[member],
             Rectangle{left, top, std::min(left + width, n), std::min(top + height, n)});
    });
  }

  ModelPtr model_;
  int potential_;
  std::array<Program, 2> updates_;  // without and with a stimulus
  ThreadTeam team_;
  std::tuple<std::vector<Tile<float>>, std::vector<Tile<double>>> tiles_;
  std::tuple<std::vector<SegmentRunner<float>>, std::vector<SegmentRunner<double>>> segment_runners_;
};

}  // namespace

std::unique_ptr<Stepper> make_cpu_stepper(ModelPtr model, int threads) {
  return std::make_unique<StepperOf<CpuStepper>>(std::move(model), threads);
}

}  // namespace rotor::cell
