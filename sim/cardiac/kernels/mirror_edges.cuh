#pragma once

// The cells are 1 to n, in rows that lie `pitch` apart. Around them is a ring of ghost
// cells, which mirror the tissue about its edge so that nothing flows out.
template <class Real>
__global__ void mirror_edges(Real* E_prev, int n, int pitch) {
  int k = blockIdx.x * blockDim.x + threadIdx.x + 1;
  if (k > n) return;
  size_t row = (size_t)k * pitch, last_row = (size_t)n * pitch;
  Real west = E_prev[row + 2], east = E_prev[row + n - 1];
  Real north = E_prev[2 * pitch + k], south = E_prev[last_row - pitch + k];
  E_prev[row] = west;
  E_prev[row + n + 1] = east;
  E_prev[k] = north;
  E_prev[last_row + pitch + k] = south;
}
