#pragma once

#include <optional>
#include <span>
#include <vector>

#include "sim/cardiac/model/anatomy.hpp"
#include "sim/cardiac/tissue/backend.hpp"

namespace rotor::cardiac {

// The fields and the scar mask of an n x n sheet, or of a volume n cells wide, on the host or the GPU.
class Tissue {
 public:
  Tissue(int n, Precision precision, const Backend& backend, FieldSet fields = {},
         std::optional<Anatomy> anatomy = {});  // at rest

  // Throws InputError if a tissue of this size could not be stepped there.
  static void check_fits(int n, Precision precision, const Backend& backend, int fields = 2,
                         const std::optional<Anatomy>& anatomy = {});

  const FieldSet& fields() const { return fields_; }
  int n() const { return extent_.x; }
  const std::optional<Anatomy>& anatomy() const { return anatomy_; }
  Extent extent() const { return extent_; }
  // Those within its shape.
  long long cells() const { return cells_; }
  // What a job needs to visit every cell.
  Area area() const { return {0, 0, extent_.x, extent_.y * extent_.z}; }
  Precision precision() const { return precision_; }
  const Backend& backend() const { return *backend_; }
  // Whether it has a mask, as a volume always does.
  bool has_scar() const { return scar_.size() != 0; }
  // Differs between any two tissues whose masks do.
  long long scar_edition() const { return scar_edition_; }
  std::size_t field_bytes() const { return padded_cells() * bytes_of(precision_); }
  std::size_t state_bytes() const { return values_.size() * field_bytes() + scar_.size(); }
  std::size_t bytes() const { return state_bytes() + next_values_.size() * field_bytes(); }

  Tissue copy_to(const Backend& backend) const;
  // The same wave on another grid or in another precision.
  Tissue converted(int n, Precision precision, const Backend& backend) const;
  // The same wave in other fields. Those that it has by name keep their values, and the others start at rest.
  Tissue with_fields(const FieldSet& fields) const;

  void paint(const Shape& shape, Paint paint, double value = 0);
  void fill(const Shape& shape, int field, double value);
  // Gives each cell the value that its entry in `choices`, one for each of extent(), picks.
  void fill_from(int field, std::span<const double> values, std::span<const std::uint8_t> choices);
  void remove_scar();

  // Each field's cells() and, with scar, a byte a cell that is 1 for scar. Both need a tissue on the host.
  std::string packed() const;
  static std::size_t packed_size(long long cells, Precision precision, bool scar, int fields = 2);
  void unpack(std::string_view bytes, bool scar);

  // With the potential as E and the recovery variable as R.
  template <class Real>
  Grid<Real> grid() const {
    return grid_of<Real>(values_[fields_.potential], values_[fields_.recovery]);
  }
  // Any arrays of field_bytes() on its back end, seen in its layout.
  template <class Real>
  Grid<Real> grid_of(const Memory& e, const Memory& r) const {
    return {origin<Real>(e), origin<Real>(r), has_scar() ? origin<ScarCode>(scar_) : nullptr, n(), pitch_};
  }
  // The same two in three dimensions, in which a sheet is one layer.
  template <class Real>
  VolumeGrid<Real> volume_grid() const {
    return {grid<Real>(), extent_.y, extent_.z};
  }
  template <class Real>
  VolumeGrid<Real> volume_grid_of(const Memory& e, const Memory& r) const {
    return {grid_of<Real>(e, r), extent_.y, extent_.z};
  }
  const Memory& field(int index) const { return values_[index]; }
  // Cell (0, 0) of such an array.
  template <class T>
  T* origin(const Memory& memory) const {
    return memory.as<T>() + origin_offset();
  }

  // How many cells an array has with its padding, and which of them is (0, 0).
  std::size_t padded_cells() const { return static_cast<std::size_t>(pitch_) * area().bottom + 2L * origin_offset(); }
  int origin_offset() const { return round_up(pitch_ + layer_pitch(), row_alignment) + row_alignment; }
  // From a cell to the one above it, and 0 in a sheet.
  int layer_pitch() const { return anatomy_ ? pitch_ * extent_.y : 0; }

  // Takes the second set of arrays that stepping needs, unless it has them. A volume has one for the potential alone.
  void prepare_to_step();
  const Memory& next_field(int index) const { return next_values_[anatomy_ ? 0 : index]; }
  // After a step has left a field's new values in its second array.
  void swap_with_next(int index) { std::swap(values_[index], next_values_[anatomy_ ? 0 : index]); }

  // For a tissue of two fields. Calls kernel(Fields<Real>&), which leaves the new state in the view's e and r.
  template <class Kernel>
  void step_with(Kernel&& kernel) {
    prepare_to_step();
    with_real(precision_, [&]<class Real>(Real) {
      Fields<Real> fields{grid<Real>(), origin<Real>(next_values_[0]), origin<Real>(next_values_[1])};
      kernel(fields);
      if (fields.e != origin<Real>(values_[0])) swap_with_next(0);
      if (fields.r != origin<Real>(values_[1])) swap_with_next(1);
    });
  }

 private:
  static constexpr int row_alignment = 32;  // cells, so that a warp's loads start on a cache line

  Tissue() = default;
  Memory allocate(int bytes_per_cell) const;
  void count_sides(Area area, Shear shear = {});
  void put_scar_at_rest(const Shape& shape);
  void paint_into(const Shape& shape, Paint paint, const Memory& e, const Memory& r, double value);
  void mask_outside();
  void note_scar_change();
  // On the host, in the order in which they are packed.
  template <class Visit>
  void for_each_index(Visit visit) const;

  Extent extent_;
  std::optional<Anatomy> anatomy_;
  long long cells_ = 0;
  long long scar_edition_ = 0;
  int pitch_ = 0;
  Precision precision_ = Precision::f32;
  const Backend* backend_ = nullptr;
  FieldSet fields_;
  std::vector<Memory> values_, next_values_;
  Memory scar_;
};

}  // namespace rotor::cardiac
