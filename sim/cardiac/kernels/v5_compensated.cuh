#pragma once

#include "sim/cardiac/kernels/v5_memory_warp.cuh"

// On a fine grid, f32 rounds away much of the small change that a step makes to E. With
// these rows, a strip carries what was lost into the next step, as Kahan's sum does.
// The carry lasts for one trip through the strip, so memory holds no third field.
namespace rotor::cardiac {

template <class Real, int Columns>
struct CompensatedRow : Row<Real, Columns> {
  using Values = Pack<Real, Columns>;
  Values carry;

  ROTOR_CELL CompensatedRow stepped(const Coefficients<Real>& c,
                                    ScarCodes<Columns> codes, const Values& north,
                                    const Values& south) const {
    const auto& [e, r] = static_cast<const Row<Real, Columns>&>(*this);
    const Real from_west = __shfl_up_sync(whole_warp, e.at[Columns - 1], 1);
    const Real from_east = __shfl_down_sync(whole_warp, e.at[0], 1);
    CompensatedRow next;
#pragma unroll
    for (int i = 0; i < Columns; ++i) {
      const Real here = e.at[i];
      const Real west = i == 0 ? from_west : e.at[i - 1];
      const Real east = i == Columns - 1 ? from_east : e.at[i + 1];
      // Differences of near neighbours are exact, where their sum would be rounded.
      Real curvature = add((east - here) - (here - west),
                           (south.at[i] - here) - (here - north.at[i]));
      if (const int closed = all_sides_open - codes[i]; closed != 0)
        curvature = multiply_add(Real(closed), here, curvature);
      const Real inflow =
          codes.is_scar(i) ? 0 : multiply_add(c.alpha, curvature, carry.at[i]);
      const Real diffused = add(here, inflow);
      const Real change = multiply_add(diffused, growth(c, diffused, r.at[i]), inflow);
      next.e.at[i] = add(here, change);
      next.carry.at[i] = change - (next.e.at[i] - here);
      next.r.at[i] = recover(c, next.e.at[i], r.at[i]);
    }
    return next;
  }
};

template <class Real, int Columns>
struct CompensatedBuffer : RowBuffer<Real, Columns> {
  using Cells = CompensatedRow<Real, Columns>;
  SharedValues<Real, Columns> carry;

  ROTOR_CELL void prepare_for_loads() { carry.write({}); }
  ROTOR_CELL Cells read() { return {RowBuffer<Real, Columns>::read(), carry.read()}; }
  ROTOR_CELL void write(const Cells& row) {
    RowBuffer<Real, Columns>::write(row);
    carry.write(row.carry);
  }
};

}  // namespace rotor::cardiac
