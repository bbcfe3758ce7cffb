#pragma once

#include "sim/cardiac/kernels/v5_frame_map.hpp"
#include "sim/cardiac/kernels/v5_link.cuh"

namespace rotor::cardiac {

// A frame cell's two neighbours along one axis. Only the outer one may be in another
// tile. At an edge of the grid both are the same cell, which is the mirror image.
template <class Real>
class Axis {
 public:
  Real inner_e;
  Message<Real> outer_e;

  ROTOR_CELL void connect(Link before, Link after, bool is_at_edge) {
    const int end = before.leaves_tile;
    const Link inner = end != 0 ? after : before, outer = end != 0 ? before : after;
    inner_ = {slot_offset<Real>(inner.number, end)};
    outer_ = is_at_edge ? inner_
             : outer.leaves_tile
                 ? Slot{remote | slot_offset<Message<Real>>(outer.number, !end)}
                 : Slot{slot_offset<Real>(outer.number, !end)};
  }

  ROTOR_CELL void read_remote(char* mail) {
    if (is_remote()) outer_e.fetch(in(mail));
  }
  ROTOR_CELL void read_local(unsigned step) {
    inner_e = inner_.as<Real>();
    if (!is_remote()) outer_e = {outer_.as<Real>(), step};
  }

  ROTOR_CELL void write_remote(char* mail, Message<Real> message) const {
    if (is_remote()) message.send(in(mail));
  }
  ROTOR_CELL void write_local(Real e) {
    if (!is_remote()) outer_.as<Real>() = e;
    inner_.as<Real>() = e;
    inner_.change();
    outer_.change();
  }

 private:
  // Marks a slot that lies in the mail, and not in shared memory.
  static constexpr unsigned remote = 1U << 31;
  ROTOR_CELL bool is_remote() const { return outer_.offset >= remote; }
  ROTOR_CELL char* in(char* mail) const { return mail - remote + outer_.offset; }

  Slot inner_, outer_;
};

// A thread's cells of the frame. They go to the last warps, which in most tiles have
// no patches. Lanes that are left over step a dummy, linked to nothing.
template <class Real, PatchForm form, bool Scars>
class Frame {
  static constexpr int count = form.frame_cells_a_thread();

 public:
  // `mail` holds the links between tiles, in global memory.
  ROTOR_CELL Frame(const Grid<Real>& grid, const FrameMap& map, char* mail)
      : mail_(mail),
        first_((form.threads / lanes - 1 - warp_index()) * lanes * count),
        has_cells_(first_ < map.frame_cells()) {
    if (!has_cells_) return;
    for_axes(
        [](Cell&, Axis<Real>& axis) { axis.connect({form.spare_link()}, {}, true); });
    for_cells(map, [&](Cell& cell, Coordinates at, int x, int y) {
      cell.e = grid.e[grid.index(x, y)];
      cell.r = grid.r[grid.index(x, y)];
      cell.scar_code = grid.scar_code(grid.index(x, y));
      cell.axes[0].connect(map.east_of({at.x - 1, at.y}), map.east_of(at),
                           x == 0 || x == grid.n - 1);
      cell.axes[1].connect(map.south_of({at.x, at.y - 1}), map.south_of(at),
                           y == 0 || y == grid.n - 1);
    });
    post(0);
  }

  // Asks for the other tiles' E, without waiting for it.
  ROTOR_CELL void prefetch() {
    if (has_cells_) for_axes([&](Cell&, Axis<Real>& axis) { axis.read_remote(mail_); });
  }

  ROTOR_CELL void advance(const Coefficients<Real>& c, unsigned step) {
    if (!has_cells_) return;
    for_axes([&](Cell&, Axis<Real>& axis) { axis.read_local(step); });
    while (is_waiting(step)) prefetch();
#pragma unroll
    for (Cell& cell : cells_) {
      const auto& [across, down] = cell.axes;
      const Real diffused =
          diffuse(c, Scars ? cell.scar_code : all_sides_open, cell.e, across.inner_e,
                  across.outer_e.value(), down.inner_e, down.outer_e.value());
      cell.e = excite(c, diffused, cell.r);
    }
    post(step + 1);
#pragma unroll
    for (Cell& cell : cells_) cell.r = recover(c, cell.e, cell.r);
  }

  ROTOR_CELL void store(const Grid<Real>& grid, const FrameMap& map, Surface surface) {
    if (!has_cells_) return;
    for_cells(map, [&](Cell& cell, Coordinates, int x, int y) {
      grid.e[grid.index(x, y)] = cell.e;
      grid.r[grid.index(x, y)] = cell.r;
      if (surface != 0)
        write_texel(surface, x, y, cell.e, cell.r, grid.scar_code(grid.index(x, y)));
    });
  }

 private:
  struct Cell {
    Real e, r;
    unsigned scar_code;
    Axis<Real> axes[2];
  };

  template <class Action>
  ROTOR_CELL void for_cells(const FrameMap& map, Action action) {
#pragma unroll
    for (int i = 0; i < count; ++i) {
      const int number = first_ + i * lanes + int(threadIdx.x);
      if (number >= map.frame_cells()) continue;
      const Coordinates at = map.frame_cell(number);
      action(cells_[i], at, map.across.first + at.x, map.down.first + at.y);
    }
  }

  template <class Action>
  ROTOR_CELL void for_axes(Action action) {
#pragma unroll
    for (int i = 0; i < 2 * count; ++i)
      action(cells_[i / 2], cells_[i / 2].axes[i % 2]);
  }

  ROTOR_CELL bool is_waiting(unsigned step) {
    bool arrived = true;
    for_axes([&](Cell&, Axis<Real>& axis) { arrived &= axis.outer_e.is_of(step); });
    return !__all_sync(whole_warp, arrived);
  }

  // Other tiles first, since they wait longest.
  ROTOR_CELL void post(unsigned step) {
    for_axes([&](Cell& cell, Axis<Real>& axis) {
      axis.write_remote(mail_, {cell.e, step});
    });
    for_axes([&](Cell& cell, Axis<Real>& axis) { axis.write_local(cell.e); });
  }

  char* mail_;
  int first_;
  bool has_cells_;
  Cell cells_[count] = {};
};

}  // namespace rotor::cardiac
