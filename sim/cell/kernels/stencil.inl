// div(D grad V) on 19 points, with D = across I + (along - across) f f^T. Current
// passes only through open faces, and what leaves one cell enters the next, so any
// shape has no-flux surfaces.
//
// It is compiled for the GPU's numbers and for the CPU's vectors. `Cells` gives the
// potential, a fibre's part and a face's state at an offset from the cell, and the
// includer supplies ROTOR_INLINE, fma and choose.

struct Offset {
  int x = 0, y = 0, z = 0;

  ROTOR_INLINE Offset moved(int axis, int side) const {
    return {x + (axis == 0 ? side : 0), y + (axis == 1 ? side : 0),
            z + (axis == 2 ? side : 0)};
  }
};

// A neighbour's potential, or the cell's own behind a closed face.
template <class Cells>
ROTOR_INLINE auto beyond(const Cells& cells, Offset at, int axis, int side) {
  return choose(cells.is_open(at, axis, side), cells.potential(at.moved(axis, side)),
                cells.potential(at));
}

// Twice the slope along the fibre, less the part of one axis.
template <int axis, class Cells>
ROTOR_INLINE auto oblique_slope(const Cells& cells, Offset at) {
  constexpr int b = (axis + 1) % 3, c = (axis + 2) % 3;
  const auto slope = [&](int along) {
    return beyond(cells, at, along, 1) - beyond(cells, at, along, -1);
  };
  return fma(cells.template fibre<b>(at), slope(b),
             cells.template fibre<c>(at) * slope(c));
}

// What flows in through a cell's two faces on one axis, for each of D's two parts.
template <class Value>
struct Inflow {
  Value isotropic;
  Value along_fibres;
};

template <int axis, class Cells>
ROTOR_INLINE auto inflow(const Cells& cells) {
  const Offset here, before = here.moved(axis, -1), after = here.moved(axis, 1);
  const auto mine = cells.template fibre<axis>(here);
  const auto my_oblique = mine * oblique_slope<axis>(cells, here);
  const auto oblique = [&](Offset there, int side) {
    return choose(cells.is_open(here, axis, side),
                  fma(cells.template fibre<axis>(there),
                      oblique_slope<axis>(cells, there), my_oblique),
                  cells.all(0));
  };
  const auto weight = [&](Offset there) {
    const auto theirs = cells.template fibre<axis>(there);
    return fma(theirs, theirs, mine * mine);
  };
  const auto from_before = beyond(cells, here, axis, -1) - cells.potential(here);
  const auto from_after = beyond(cells, here, axis, 1) - cells.potential(here);
  const auto straight = fma(weight(before), from_before, weight(after) * from_after);
  return Inflow<decltype(cells.all(0))>{
      from_before + from_after,
      fma(cells.all(0.5F), oblique(after, 1) - oblique(before, -1), straight)};
}

// The potential after a step of diffusion.
template <class Cells, class Value>
ROTOR_INLINE Value diffuse_along_fibres(const Cells& cells, Value across,
                                        Value excess) {
  const auto x = inflow<0>(cells), y = inflow<1>(cells), z = inflow<2>(cells);
  return cells.potential(Offset{}) +
         fma(excess, x.along_fibres + y.along_fibres + z.along_fibres,
             across * (x.isotropic + y.isotropic + z.isotropic));
}
