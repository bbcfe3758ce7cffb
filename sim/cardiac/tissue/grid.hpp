#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>

#ifdef __CUDACC__
#define ROTOR_HOST_DEVICE __host__ __device__ __forceinline__
#else
#define ROTOR_HOST_DEVICE inline
#endif

namespace rotor::cardiac {

ROTOR_HOST_DEVICE constexpr int divide_up(int total, int part) { return (total + part - 1) / part; }
ROTOR_HOST_DEVICE constexpr int round_up(int total, int part) { return divide_up(total, part) * part; }

// A scar mask has a byte a cell: how many of the four neighbours are healthy, plus scar_flag if the cell itself is not.
// Scar holds E = R = 0, so it adds nothing to a neighbour's sum, and counting only healthy sides gives no flux.
using ScarCode = std::uint8_t;
inline constexpr ScarCode all_sides_open = 4;
inline constexpr ScarCode scar_flag = 8;
// A volume counts no sides. What lies in its box but outside its shape is scar that never heals.
inline constexpr ScarCode outside_code = 32 | scar_flag;

// What a picture holds for a cell. Scar shows as an R that tissue never has.
struct alignas(8) Texel {
  float e;
  float r;
};
inline constexpr float scar_texel_r = -4;

// The same for a volume, in 255ths. All four are 0 outside its shape, and the first three in scar, so a filtered e
// divided by the filtered `healthy` is the mean of the healthy cells alone.
struct alignas(4) VolumeTexel {
  std::uint8_t e;
  std::uint8_t r;
  std::uint8_t healthy;
  std::uint8_t scar;
};

// A CUDA surface over the window's texture, or 0 for none.
using Surface = unsigned long long;

// A view of an n x n tissue, laid out alike on the CPU and the GPU. Rows are padded, so that one ghost cell lies beyond
// every edge.
template <class Real>
struct Grid {
  Real* e;
  Real* r;
  ScarCode* scar;  // null if there is none
  int n;
  int pitch;

  ROTOR_HOST_DEVICE std::ptrdiff_t index(int x, int y) const { return static_cast<std::ptrdiff_t>(y) * pitch + x; }
  ROTOR_HOST_DEVICE ScarCode scar_code(std::ptrdiff_t i) const { return scar != nullptr ? scar[i] : all_sides_open; }
  ROTOR_HOST_DEVICE bool is_scar(std::ptrdiff_t i) const { return scar_code(i) >= scar_flag; }

  // Edges mirror about the edge cell.
  ROTOR_HOST_DEVICE int before(int i) const { return i == 0 ? 1 : i - 1; }
  ROTOR_HOST_DEVICE int after(int i) const { return i == n - 1 ? n - 2 : i + 1; }
  // Exact for up to n - 1 cells beyond an edge, and some valid index further out.
  ROTOR_HOST_DEVICE int mirror(int i) const { return std::max(0, std::min(std::abs(i), 2 * (n - 1) - std::abs(i))); }
};

// A volume lies in memory as one tall sheet, layer after layer, with no ghost cells.
template <class Real>
struct VolumeGrid : Grid<Real> {
  int height;  // of a layer
  int depth;

  ROTOR_HOST_DEVICE std::ptrdiff_t voxel(int x, int y, int z) const { return this->index(x, z * height + y); }
  ROTOR_HOST_DEVICE bool is_healthy(int x, int y, int z) const {
    return x >= 0 && y >= 0 && z >= 0 && x < this->n && y < height && z < depth && !this->is_scar(voxel(x, y, z));
  }
};

// The rows from top up to, but without, bottom.
struct Band {
  int top;
  int bottom;

  ROTOR_HOST_DEVICE int rows() const { return bottom - top; }
  bool operator==(const Band&) const = default;
};

// A tissue and the second pair of arrays that a step writes.
template <class Real>
struct Fields : Grid<Real> {
  Real* e_next;
  Real* r_next;

  ROTOR_HOST_DEVICE Fields from_row(int y) const {
    const std::ptrdiff_t i = this->index(0, y);
    return {{this->e + i, this->r + i, this->scar + i, this->n, this->pitch}, e_next + i, r_next + i};
  }

  ROTOR_HOST_DEVICE void swap_e() { exchange(this->e, e_next); }
  ROTOR_HOST_DEVICE void swap() {
    swap_e();
    exchange(this->r, r_next);
  }

 private:
  ROTOR_HOST_DEVICE static void exchange(Real*& a, Real*& b) {
    Real* const old_a = a;
    a = b;
    b = old_a;
  }
};

}  // namespace rotor::cardiac
