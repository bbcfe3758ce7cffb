#pragma once

#include <filesystem>

#include "sim/cardiac/files/state_file.hpp"
#include "sim/flow/ranks/geometry.hpp"

namespace rotor::flow {

// One rank's part of a sheet of E and R, with its halo. Its views take the whole sheet's coordinates, so that kernels
// and jobs mirror and paint as they do in one process. On a GPU it has whole rows.
class Block {
 public:
  static constexpr int max_depth = 16;

  Block(const Geometry& geometry, int rank, cardiac::Precision precision, const cardiac::Backend& backend, bool scar);
  static std::size_t bytes_needed(const Geometry& geometry, int rank, cardiac::Precision precision,
                                  const cardiac::Backend& backend);

  Area own() const { return own_; }
  const cardiac::Backend& backend() const { return *backend_; }
  bool has_scar() const { return scar_.size() != 0; }

  // Calls visit(Fields<Real>), and returns what it does.
  template <class Visit>
  auto with_fields(Visit visit) const {
    return with_real(precision_, [&]<class Real>(Real) {
      const cardiac::Grid<Real> grid{origin<Real>(values_[0]), origin<Real>(values_[1]),
                                     has_scar() ? origin<cardiac::ScarCode>(scar_) : nullptr, geometry_.n, pitch_};
      return visit(cardiac::Fields<Real>{grid, origin<Real>(next_values_[0]), origin<Real>(next_values_[1])});
    });
  }
  void swap_with_next() { std::swap(values_, next_values_); }

  void lay_out_start(const cardiac::Scenario& scenario);
  void load(const std::filesystem::path& file, const cardiac::StateHeader& header);
  void paint(const cardiac::Shape& shape, cardiac::Paint paint, double value = 0);

  // E and R of an area, as a message between blocks.
  std::size_t packed_size(Area area) const;
  void pack(Area area, std::byte* bytes) const;
  void unpack(Area area, const std::byte* bytes);
  // Its own part of a row, as Tissue::packed has it: of field 0 or 1, or of the scar's mask for 2.
  std::vector<std::byte> own_row(int field, int y) const;

 private:
  static Area held_by(const Geometry& geometry, int rank, const cardiac::Backend& backend);

  template <class T>
  T* origin(const cardiac::Memory& memory) const {
    return memory.as<T>() + offset_of(0, 0);
  }
  std::ptrdiff_t offset_of(int x, int y) const;
  // Calls visit(cells, bytes) for stretches of memory that together hold an area's E and R.
  template <class Visit>
  void for_each_run(Area area, Visit visit) const;
  void count_sides();

  Geometry geometry_;
  Area own_, held_;
  int pitch_;
  cardiac::Precision precision_;
  const cardiac::Backend* backend_;
  std::array<cardiac::Memory, 2> values_, next_values_;
  cardiac::Memory scar_;
};

}  // namespace rotor::flow
