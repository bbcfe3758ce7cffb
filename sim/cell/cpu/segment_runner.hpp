#pragma once

#include "sim/cell/cpu/block_runner.hpp"
#include "sim/cell/cpu/segment_kernels.hpp"
#include "sim/cell/stepper.hpp"

namespace rotor::cell {

// Takes some segments of a volume through a program, a block at a time, for one thread.
template <class Real>
class SegmentRunner {
 public:
  using Segments = std::span<const int>;

  // Both must outlive the runs.
  void use(const Program& program, std::span<const Real> uniforms) {
    runner_.use(program, uniforms);
    block_.resize(program.code.states + 1, runner_.kernels.cells);
    for (int i = 0; i < program.code.states; ++i) runner_.state(i) = block_[i];
    runner_.pace() = block_[program.code.states];
  }

  void advance(const Volume<Real>& volume, const Step& step, int potential, Segments segments) {
    const VolumePass<Real> pass = volume.pass(step);
    const int states = static_cast<int>(volume.states.size());
    for (int i = 0; i < states; ++i) runner_.output(i) = block_[i];
    for_each_block(volume, step, segments, [&](Segments some) {
      kernels_.diffuse(volume.states[potential], pass, some, runner_.diffused());
      runner_.run();
      for (int i = 0; i < states; ++i)
        kernels_.scatter(block_[i], volume.voxels, some, i == potential ? volume.next_potential : volume.states[i]);
    });
  }

  // For a program with one output.
  void evaluate(const Volume<Real>& volume, const Step& step, Segments segments, Real* out) {
    runner_.output(0) = runner_.diffused();
    for_each_block(volume, step, segments, [&](Segments some) {
      runner_.run();
      kernels_.scatter(runner_.output(0), volume.voxels, some, out);
    });
  }

 private:
  template <class Action>
  void for_each_block(const Volume<Real>& volume, const Step& step, Segments segments, const Action& action) {
    runner_.set_time(step.time);
    while (!segments.empty()) {
      const Segments some =
          segments.first(std::min<std::size_t>(runner_.kernels.cells / segment_cells, segments.size()));
      segments = segments.subspan(some.size());
      for (int i = 0; i < std::ssize(volume.states); ++i) kernels_.gather(volume.states[i], some, block_[i]);
      if (volume.has_paced_cells) gather_pace(volume.voxels, static_cast<Real>(step.pace), some);
      action(some);
    }
  }

  void gather_pace(const Voxel* voxels, Real pace, Segments segments) {
    Real* to = runner_.pace();
    for (const int first : segments) {
      to = std::transform(voxels + first, voxels + first + segment_cells, to,
                          [pace](Voxel voxel) { return (voxel & paced_bit) != 0 ? pace : 0; });
    }
  }

  BlockRunner<Real> runner_;
  SegmentKernels<Real> kernels_ = segment_kernels(Real{});
  ArraySet<Real> block_;
};

}  // namespace rotor::cell
