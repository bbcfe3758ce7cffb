#pragma once

// How tile.cuh reaches memory. The search never edits this file. The switches, the
// sizes that follow from them, Real, SCARS and CHECKED are defined before it.
#include "sim/cardiac/kernels/arithmetic.cuh"
#include "sim/improve/subject/arrays.hpp"

using namespace rotor::cardiac;
using Tissue = rotor::improve::Arrays<Real>;

// A second bound of 0 asks for nothing.
#define LAUNCH_BOUNDS __launch_bounds__((BLOCK_WIDTH * BLOCK_HEIGHT), RESIDENT_BLOCKS)

// A CHECKED build cannot fault: a thread that is about to stray says so and ends.
__device__ int out_of_bounds;
ROTOR_CELL void require(bool holds) {
  if (!CHECKED || holds) return;
  out_of_bounds = 1;
  asm volatile("exit;" ::: "memory");
}

template <class T, int Count>
struct CheckedArray {
  T items[Count];
  ROTOR_CELL T& operator[](int i) {
    require(i >= 0 && i < Count);
    return items[i];
  }
};
// A value for each of a thread's cells.
template <class T>
using Cells = CheckedArray<CheckedArray<T, CELLS_ACROSS>, CELLS_DOWN>;

ROTOR_CELL long long place(const Tissue& f, int x, int y) {
  require(x >= 0 && x < f.n && y >= 0 && y < f.n);
  return (long long)y * f.pitch + x;
}

// Edges mirror about the edge cell.
ROTOR_CELL int mirror(const Tissue& f, int i) {
  return max(0, min(abs(i), 2 * (f.n - 1) - abs(i)));
}

template <class T>
ROTOR_CELL T read(const T* from) {
  if (LOAD_CACHE == 1) return __ldg(from);
  if (LOAD_CACHE == 2) return __ldcg(from);
  if (LOAD_CACHE == 3) return __ldcs(from);
  return *from;
}

template <class T>
ROTOR_CELL void write(T* to, T value) {
  if (STORE_CACHE == 0) *to = value;
  if (STORE_CACHE == 1) __stcg(to, value);
  if (STORE_CACHE == 2) __stcs(to, value);
}

ROTOR_CELL Real load(const Tissue& f, const Real* field, int x, int y) {
  return read(field + place(f, mirror(f, x), mirror(f, y)));
}

// How many neighbours of a cell are healthy, plus 8 if it is scar itself.
ROTOR_CELL int load_sides(const Tissue& f, int x, int y) {
  return SCARS ? f.scar[place(f, mirror(f, x), mirror(f, y))] : 4;
}

union VectorCells {
  Vector vector;
  Real cells[VECTOR];
};

ROTOR_CELL void load_vector(const Tissue& f, const Real* field, int x, int y,
                            Real* to) {
  require(x % VECTOR == 0);
  const VectorCells bundle{read((const Vector*)(field + place(f, x, mirror(f, y))))};
#pragma unroll
  for (int k = 0; k < VECTOR; ++k) to[k] = bundle.cells[k];
}

// The last vector of a row may run on into the row's padding.
ROTOR_CELL void store_vector(const Tissue& f, Real* field, int x, int y,
                             const Real* from) {
  require(x % VECTOR == 0);
  VectorCells bundle;
#pragma unroll
  for (int k = 0; k < VECTOR; ++k) bundle.cells[k] = from[k];
  write((Vector*)(field + place(f, x, y)), bundle.vector);
}

// The shared copy of the cell i across and j down from this thread's first. With
// SPLIT_COLUMNS every thread's column i lies together, so a warp meets no bank twice.
ROTOR_CELL Real& tile(int side, int i, int j) {
  extern __shared__ Real tiles[];
  require(side >= 0 && side <= TWO_TILES);
  require(i >= -1 && i <= CELLS_ACROSS && j >= -1 && j <= CELLS_DOWN);
  // Warps that drift apart show a missing barrier.
  if (CHECKED && clock() % 16 == 0) __nanosleep(300);
  const int shifted = i + CELLS_ACROSS;
  const int column = SPLIT_COLUMNS ? shifted % CELLS_ACROSS * (BLOCK_WIDTH + 2) +
                                         shifted / CELLS_ACROSS + int(threadIdx.x)
                                   : int(threadIdx.x) * CELLS_ACROSS + shifted;
  const int row = side * (HEIGHT + 2) + int(threadIdx.y) * CELLS_DOWN + j + 1;
  return tiles[row * CELLS_ACROSS * (BLOCK_WIDTH + 2) + column];
}

ROTOR_CELL Real diffuse(const Coefficients<Real>& c, int sides, Real e, Real west,
                        Real east, Real north, Real south) {
  return sides >= 8 ? e : diffuse(c.alpha, -Real(sides), e, west, east, north, south);
}
