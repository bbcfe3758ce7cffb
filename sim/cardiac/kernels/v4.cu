#include "sim/cardiac/kernels/launch.cuh"

namespace rotor::cardiac {
namespace {

// v4: v3 with the block's tile of E, and a halo of one cell, in shared memory.
template <class Real>
__global__ void step(Fields<Real> f, Coefficients<Real> c, Surface surface) {
  extern __shared__ __align__(8) char shared[];
  const int x = thread_x(), y = thread_y(), row = int(blockDim.x) + 2;
  Real* const mine =
      reinterpret_cast<Real*>(shared) + (threadIdx.y + 1) * row + threadIdx.x + 1;
  const bool inside = x < f.n && y < f.n;
  const auto i = f.index(x, y);

  Real e = 0, r = 0;
  ScarCode scar = 0;
  if (inside) {
    // Threads on the tile's rim also fetch the halo. All loads start before the first
    // is waited for.
    const bool left = threadIdx.x == 0,
               right = threadIdx.x == blockDim.x - 1 || x == f.n - 1;
    const bool top = threadIdx.y == 0,
               bottom = threadIdx.y == blockDim.y - 1 || y == f.n - 1;
    e = f.e[i], r = f.r[i], scar = f.scar_code(i);
    const Real west = left ? f.e[f.index(f.before(x), y)] : 0,
               east = right ? f.e[f.index(f.after(x), y)] : 0;
    const Real north = top ? f.e[f.index(x, f.before(y))] : 0,
               south = bottom ? f.e[f.index(x, f.after(y))] : 0;
    mine[0] = e;
    if (left) mine[-1] = west;
    if (right) mine[1] = east;
    if (top) mine[-row] = north;
    if (bottom) mine[row] = south;
  }
  __syncthreads();
  if (!inside) return;

  e = diffuse(c, scar, e, mine[-1], mine[1], mine[-row], mine[row]);
  e = excite(c, e, r);
  r = recover(c, e, r);
  f.e_next[i] = e;
  f.r[i] = r;
  if (surface != 0) write_texel(surface, x, y, e, r, scar);
}

template <class Real>
int tile_bytes(BlockShape block) {
  return (block.width + 2) * (block.height + 2) * int(sizeof(Real));
}

struct V4 {
  BlockShape block;

  template <class Real>
  void advance(Fields<Real>& f, const Scheme& scheme, int steps,
               Surface surface) const {
    const Coefficients<Real> c = fold<Real>(scheme);
    for (; steps > 0; --steps) {
      launch(step<Real>, f.n, f.n, block, tile_bytes<Real>(block), f, c,
             steps == 1 ? surface : 0);
      f.swap_e();
    }
  }

  template <class Real>
  KernelLayout layout(const Grid<Real>& /*grid*/) const {
    KernelLayout result =
        block_layout("v4.cu", step<Real>, block, tile_bytes<Real>(block));
    result.halo_x = result.halo_y = 1;
    return result;
  }
};

}  // namespace

std::unique_ptr<Stepper> make_v4(const Setup& setup) {
  return std::make_unique<StepperOf<V4>>(BlockShape::of(setup));
}

}  // namespace rotor::cardiac
