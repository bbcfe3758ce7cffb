#pragma once

#include <span>
#include <vector>

#include "sim/cardiac/tissue/backend.hpp"

namespace rotor::cardiac {

// E, R and the scar mask of an n x n grid, on the host or the GPU.
class Tissue {
 public:
  Tissue(int n, Precision precision, const Backend& backend);  // at rest

  // Throws InputError if a tissue of this size could not be stepped there.
  static void check_fits(int n, Precision precision, const Backend& backend);

  int n() const { return n_; }
  Precision precision() const { return precision_; }
  const Backend& backend() const { return *backend_; }
  bool has_scar() const { return scar_.size() != 0; }
  std::size_t state_bytes() const { return e_.size() + r_.size() + scar_.size(); }
  std::size_t bytes() const { return state_bytes() + e_next_.size() + r_next_.size(); }

  Tissue copy_to(const Backend& backend) const;
  // The same wave on another grid or in another precision.
  Tissue converted(int n, Precision precision, const Backend& backend) const;

  void paint(const Shape& shape, Paint paint, double value = 0);
  void remove_scar() { scar_ = {}; }

  // Unpadded E, R and, with scar, a byte a cell that is 1 for scar. Both need a tissue on the host.
  std::string packed() const;
  static std::size_t packed_size(int n, Precision precision, bool scar);
  void unpack(std::string_view bytes, bool scar);

  template <class Real>
  Grid<Real> grid() const {
    return {origin<Real>(e_), origin<Real>(r_), has_scar() ? origin<ScarCode>(scar_) : nullptr, n_, pitch_};
  }

  // How many cells an array has with its padding, and which of them is (0, 0).
  std::size_t padded_cells() const { return static_cast<std::size_t>(pitch_) * (n_ + 2) + row_alignment; }
  int origin_offset() const { return pitch_ + row_alignment; }

  // Takes the second pair of arrays that stepping needs, unless it has them.
  void prepare_to_step();

  // Calls kernel(Fields<Real>&), which leaves the new state in the view's e and r.
  template <class Kernel>
  void step_with(Kernel&& kernel) {
    prepare_to_step();
    with_real(precision_, [&]<class Real>(Real) {
      Fields<Real> fields{grid<Real>(), origin<Real>(e_next_), origin<Real>(r_next_)};
      kernel(fields);
      if (fields.e != origin<Real>(e_)) std::swap(e_, e_next_);
      if (fields.r != origin<Real>(r_)) std::swap(r_, r_next_);
    });
  }

 private:
  static constexpr int row_alignment = 32;  // cells, so that a warp's loads start on a cache line

  Tissue() = default;
  template <class T>
  T* origin(const Memory& memory) const {
    return memory.as<T>() + origin_offset();
  }
  Memory allocate(int bytes_per_cell) const;
  void count_sides(Area area, Shear shear = {});

  int n_ = 0;
  int pitch_ = 0;
  Precision precision_ = Precision::f32;
  const Backend* backend_ = nullptr;
  Memory e_, r_, scar_, e_next_, r_next_;
};

}  // namespace rotor::cardiac
