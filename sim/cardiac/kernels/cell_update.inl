// One cell, one step: 14 multiply-adds and a reciprocal. Every tuned kernel includes
// this, after defining the four operations for its own numbers, so all of them round
// alike.

// E + alpha (neighbours - sides E). Opposite neighbours are added first, so a mirrored
// cell gets the very same bits.
template <class V>
ROTOR_CELL V diffuse(V alpha, V minus_sides, V e, V west, V east, V north, V south) {
  const V neighbours = add(add(west, east), add(north, south));
  return multiply_add(alpha, multiply_add(minus_sides, e, neighbours), e);
}

// e - dt (kk e (e - a)(e - 1) + e R), as e + e growth. Folding the 1 into growth would
// lose digits when dt is small. With the square completed no instruction here reads
// three registers, which would cost a GPU a second cycle.
template <class V>
ROTOR_CELL V growth(const Coefficients<V>& c, V e, V r) {
  const V offset = multiply_add(c.offset_e, e, c.offset_1);
  return multiply_add(c.minus_dt, multiply_add(offset, offset, r), c.best_growth);
}
template <class V>
ROTOR_CELL V excite(const Coefficients<V>& c, V e, V r) {
  return multiply_add(e, growth(c, e, r), e);
}

// R + dt (epsilon + M1 R / (e + M2)) (-R - kk e (e - b - 1)): R moves towards a goal at
// a rate.
template <class V>
ROTOR_CELL V recover(const Coefficients<V>& c, V e, V r) {
  const V rate =
      multiply_add(r, reciprocal(multiply_add(c.lag_e, e, c.lag_1)), c.least_rate);
  const V to_goal = multiply_subtract(e, multiply_add(c.goal_ee, e, c.goal_e), r);
  return multiply_add(rate, to_goal, r);
}
