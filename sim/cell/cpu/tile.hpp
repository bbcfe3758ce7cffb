#pragma once

#include <cstdlib>

#include "sim/cell/cpu/block_runner.hpp"
#include "sim/cell/stepper.hpp"

namespace rotor::cell {

struct Rectangle {
  int left, top, right, bottom;  // without the last two
};

// A thread's copy of a part of a sheet with a halo around it, small enough for its cache. It can take as many steps as
// the halo is wide. Its rows lie end to end, so a block of cells may span several.
template <class Real>
class Tile {
 public:
  static constexpr int row_alignment = 64 / sizeof(Real);

  BlockRunner<Real> runner;

  void load(const Sheet<Real>& sheet, Rectangle area, int halo, int potential, double pace) {
    area_ = area;
    halo_ = halo;
    potential_ = potential;
    states_ = static_cast<int>(sheet.states.size());
    const std::ptrdiff_t lines = (area.right - area.left + 2 * halo + row_alignment - 1) / row_alignment;
    pitch_ = lines * row_alignment;
    rows_ = area.bottom - area.top + 2 * halo;
    arrays_.resize(states_ + 3, pitch_ * rows_ + runner.kernels.cells);
    old_potential_ = arrays_[potential];
    new_potential_ = arrays_[states_];
    pace_ = arrays_[states_ + 1];
    sides_ = sheet.scar != nullptr ? arrays_[states_ + 2] : nullptr;

    for (int i = 0; i < states_; ++i) copy_in(sheet, sheet.states[i], arrays_[i], [](Real value) { return value; });
    if (sheet.paced != nullptr)
      copy_in(sheet, sheet.paced, pace_, [&](int on) { return static_cast<Real>(on != 0 ? pace : 0); });
    if (sides_ == nullptr) return;
    copy_in(sheet, sheet.scar, sides_, [](int code) { return static_cast<Real>(code >= scar_flag ? -1 : code); });
    for (std::ptrdiff_t i = 0; i < pitch_ * rows_; i += runner.kernels.cells)
      runner.kernels.clear_scar(sides_ + i, old_potential_ + i);
  }

  // Each step spoils one more row and column on every side. The spoilt rows are left out.
  void advance(const Step& step) {
    const BlockKernels<Real>& kernels = runner.kernels;
    for (int done = 0; done < halo_; ++done) {
      runner.set_time(step.time + done * step.dt);
      for (std::ptrdiff_t i = (done + 1) * pitch_; i < (rows_ - done - 1) * pitch_; i += kernels.cells) {
        kernels.diffuse(old_potential_ + i, pitch_, sides_ != nullptr ? sides_ + i : nullptr,
                        static_cast<Real>(step.alpha), runner.diffused());
        point_runner_at(i);
        for (int state = 0; state < states_; ++state) runner.output(state) = runner.state(state);
        runner.output(potential_) = new_potential_ + i;
        runner.run();
        if (sides_ != nullptr) kernels.clear_scar(sides_ + i, new_potential_ + i);
      }
      std::swap(old_potential_, new_potential_);
    }
  }

  void store(const Sheet<Real>& sheet) const {
    for (int i = 0; i < states_; ++i)
      copy_out(i == potential_ ? old_potential_ : arrays_[i], sheet.next[i], sheet.pitch);
  }

  // For a program with one output.
  void evaluate(const Step& step, Real* out, int out_pitch) {
    runner.set_time(step.time);
    for (std::ptrdiff_t i = 0; i < pitch_ * rows_; i += runner.kernels.cells) {
      point_runner_at(i);
      runner.output(0) = new_potential_ + i;
      runner.run();
    }
    copy_out(new_potential_, out, out_pitch);
  }

 private:
  void point_runner_at(std::ptrdiff_t cell) {
    for (int i = 0; i < states_; ++i) runner.state(i) = arrays_[i] + cell;
    runner.state(potential_) = old_potential_ + cell;
    runner.pace() = pace_ + cell;
  }

  // Beyond an edge lies the sheet's mirror image, which stays one as it is stepped.
  template <class T, class Convert>
  void copy_in(const Sheet<Real>& sheet, const T* from, Real* to, Convert convert) const {
    const int last = sheet.n - 1;
    const auto mirrored = [&](int i) { return last - std::abs(last - std::abs(i)); };
    const int left = area_.left - halo_, right = area_.right + halo_;
    const int first = std::max(left, 0), end = std::min(right, sheet.n);
    for (int y = area_.top - halo_; y < area_.bottom + halo_; ++y, to += pitch_) {
      const T* const row = from + static_cast<std::ptrdiff_t>(mirrored(y)) * sheet.pitch;
      for (int x = left; x < first; ++x) to[x - left] = convert(row[mirrored(x)]);
      if constexpr (std::is_same_v<T, Real>) {
        std::copy(row + first, row + end, to + (first - left));
      } else {
        std::transform(row + first, row + end, to + (first - left), convert);
      }
      for (int x = end; x < right; ++x) to[x - left] = convert(row[mirrored(x)]);
    }
  }

  void copy_out(const Real* from, Real* to, int to_pitch) const {
    const int width = area_.right - area_.left;
    for (int y = area_.top; y < area_.bottom; ++y) {
      const std::ptrdiff_t first = (y - area_.top + halo_) * pitch_ + halo_;
      Real* const row = to + static_cast<std::ptrdiff_t>(y) * to_pitch + area_.left;
      if (sides_ == nullptr) {
        std::copy_n(from + first, width, row);
      } else {
        std::transform(from + first, from + first + width, sides_ + first, row,
                       [](Real value, Real sides) { return sides < 0 ? 0 : value; });
      }
    }
  }

  Rectangle area_{};
  int halo_ = 0, potential_ = 0, states_ = 0;
  std::ptrdiff_t pitch_ = 0, rows_ = 0;
  ArraySet<Real> arrays_;
  // The other states are updated in place.
  Real* old_potential_ = nullptr;
  Real* new_potential_ = nullptr;
  Real* pace_ = nullptr;
  Real* sides_ = nullptr;  // -1 in scar; null if the sheet has none
};

}  // namespace rotor::cell
