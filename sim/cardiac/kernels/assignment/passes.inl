// The versions' own files, and what calls them. It is included once for the GPU and once for the emulator, each time
// in a namespace of its own.

#include "sim/cardiac/kernels/mirror_edges.cuh"
#include "sim/cardiac/kernels/scars.cuh"
namespace v1 {
#include "sim/cardiac/kernels/v1.cu"
}
namespace v2 {
#include "sim/cardiac/kernels/v2.cu"
}
namespace v3 {
#include "sim/cardiac/kernels/v3.cu"
}
namespace v4 {
#include "sim/cardiac/kernels/v4.cu"
}
namespace v4t {
#include "sim/cardiac/kernels/v4t.cu"
}

class Passes {
 public:
  Passes(Version chosen, const Setup& setup)
      : version(chosen),
        block_(chosen == Version::v4t ? BlockShape{v4t::SIDE, v4t::SIDE} : BlockShape::of(setup)),
        ghost_launch_(chosen != Version::v4t &&
                      setup.get(chosen == Version::v1 ? v1_ghost_launch_option : ghost_launch_option) != 0) {}

  // Before the first of some passes, since the tissue may have been painted.
  template <class Real>
  void begin(const Fields<Real>& f) const {
    if (f.scar != nullptr && version != Version::v4t) prepare_scars(f.r_next, f.r, f.scar, f.n, f.pitch);
  }

  // Takes as many of the steps as one pass can, and returns how many.
  template <class Real>
  int take(Fields<Real>& f, const Scheme& scheme, int steps) const {
    const Parameters& p = scheme.parameters;
    const Real alpha = scheme.alpha, dt = scheme.dt, kk = p.kk, a = p.a, b = p.b, epsilon = p.epsilon, M1 = p.m1,
               M2 = p.m2;
    const std::ptrdiff_t first_ghost = f.index(-1, -1);
    Real *const E = f.e_next + first_ghost, *const E_prev = f.e + first_ghost;
    steps = std::min(steps, steps_per_pass(f));

    if (version == Version::v4t) {
      v4t::step(E, E_prev, f.r_next + first_ghost, f.r + first_ghost, f.n, f.pitch, steps, alpha, dt, kk, a, b, epsilon,
                M1, M2);
      f.swap();
    } else {
      const std::array step{v1::step<Real>, v2::step<Real>, v3::step<Real>, v4::step<Real>};
      const BlockShape block = block_for(f.n);
      step[int(version)](E, E_prev, f.r + first_ghost, f.n, f.pitch, ghost_launch_, alpha, dt, kk, a, b, epsilon, M1,
                         M2, dim3(block.width, block.height));
      f.swap_e();
    }
    if (f.scar != nullptr)
      correct_scars(f.e, f.e_next, f.r, f.r_next, f.scar, f.n, f.pitch, alpha, dt, kk, a, b, epsilon, M1, M2);
    return steps;
  }

  // A grid may be only 65535 blocks tall, so for a taller tissue a flat block is folded.
  BlockShape block_for(int n) const {
    BlockShape block = block_;
    while (divide_up(n, block.height) > 65535) block = {std::max(block.width / 2, 1), 2 * block.height};
    return block;
  }

  template <class Real>
  KernelLayout layout(const Grid<Real>& grid, int max_steps = v4t::HALO) const {
    const BlockShape block = block_for(grid.n);
    KernelLayout layout{.sources = {std::string(version_names[int(version)]) + ".cu"},
                        .unit = "block",
                        .width = block.width,
                        .height = block.height};
    if (ghost_launch_) layout.sources.emplace_back("mirror_edges.cuh");
    if (grid.scar != nullptr) layout.sources.emplace_back("scars.cuh");
    if (version == Version::v1) layout.values_moved = 2 + 3 + 3;
    if (version == Version::v4) layout.halo_x = layout.halo_y = 1;
    if (version == Version::v4t) {
      layout.width = layout.height = v4t::CORE;
      layout.halo_x = layout.halo_y = v4t::HALO;
      layout.steps_per_pass = std::min(max_steps, steps_per_pass(grid));
      layout.values_moved = layout.values_moved_in_passes();
    }
    return layout;
  }

  const Version version;

 private:
  // Scars are corrected after every step.
  template <class Real>
  int steps_per_pass(const Grid<Real>& grid) const {
    return version == Version::v4t && grid.scar == nullptr ? v4t::HALO : 1;
  }

  BlockShape block_;
  bool ghost_launch_;
};
