#include "sim/cardiac/tissue/tissue.hpp"

#include <atomic>
#include <cstring>

#include "sim/cardiac/model/scenario.hpp"
#include "sim/cardiac/tissue/footprint.hpp"
#include "support/error.hpp"
#include "support/units.hpp"

namespace rotor::cardiac {
namespace {

// "V" of "membrane.V".
std::string_view short_name(std::string_view name) { return name.substr(name.rfind('.') + 1); }

// Which of the old fields a new one goes on from, or their number for none.
int origin_of(int field, const FieldSet& fields, const FieldSet& old) {
  if (field == fields.potential) return old.potential;
  const std::string& name = fields.names[field];
  auto found = std::ranges::find(old.names, name);
  if (found == old.names.end()) found = std::ranges::find(old.names, short_name(name));
  return static_cast<int>(found - old.names.begin());
}

}  // namespace

Tissue::Tissue(int n, Precision precision, const Backend& backend, FieldSet fields, std::optional<Anatomy> anatomy)
    : extent_(anatomy ? anatomy->extent(n) : Extent{n, n}),
      anatomy_(std::move(anatomy)),
      cells_(extent_.cells()),
      pitch_(anatomy_ ? round_up(n, cell::segment_cells) : round_up(n + 2, row_alignment)),
      precision_(precision),
      backend_(&backend),
      fields_(std::move(fields)) {
  if (anatomy_) mask_outside();
  for (int field = 0; field < fields_.size(); ++field) {
    values_.push_back(allocate(bytes_of(precision)));
    if (fields_.rest[field] != 0) fill(Shape::everything(), field, fields_.rest[field]);
  }
}

void Tissue::mask_outside() {
  const Memory staged(host_backend(), padded_cells());
  for_each_centre(extent_, [&, mask = origin<ScarCode>(staged)](int x, int y, int z, Point centre) {
    if (anatomy_->contains(centre)) return;
    mask[static_cast<std::ptrdiff_t>(z * extent_.y + y) * pitch_ + x] = outside_code;
    --cells_;
  });
  if (cells_ == 0) refuse("a grid {} cells wide is too coarse to hold any of this shape", n());
  scar_ = staged.copy_to(*backend_);
  note_scar_change();
}

void Tissue::note_scar_change() {
  static std::atomic<long long> editions = 0;
  scar_edition_ = ++editions;
}

void Tissue::check_fits(int n, Precision precision, const Backend& backend, int fields,
                        const std::optional<Anatomy>& anatomy) {
  check_grid_size(n);
  const Extent extent = anatomy ? anatomy->extent(n) : Extent{n, n};
  const std::string grid = anatomy ? fmt::format("{} x {} x {}", n, extent.y, extent.z) : fmt::format("{0} x {0}", n);
  const auto require = [&](std::size_t needed, const Backend& where) {
    const std::size_t free = where.free_memory();
    if (needed <= free) return;
    const auto [wanted, available] = format_bytes_apart(needed, free);
    refuse("a grid of {} in {} needs {} of {} memory, but {} is free", grid, name_of(precision), wanted,
           where.traits.memory_name, available);
  };
  const std::size_t value = bytes_of(precision);
  if (!anatomy) return require((n + 2UL + row_alignment) * (n + 2) * (2 * value * fields + 1), backend);

  constexpr std::size_t max_cells = 2'000'000'000;  // the stencil counts them in 32 bits
  const std::size_t cells = (n + 0UL + cell::segment_cells) * extent.y * (extent.z + 4UL);
  if (cells > max_cells)
    refuse("a grid of {} is too large: a volume has at most {} million cells", grid, max_cells / 1'000'000);
  // The first wave and the fibres are laid out on the host, one array at a time.
  const std::size_t staged = cells * (value + 1), held = cells * (value * (fields + 1) + sizeof(cell::Voxel) + 2);
  require(backend.traits.shares_host_memory ? held + staged : held, backend);
  require(staged, host_backend());
}

Memory Tissue::allocate(int bytes_per_cell) const { return {*backend_, padded_cells() * bytes_per_cell}; }

void Tissue::prepare_to_step() {
  while (next_values_.size() < (anatomy_ ? 1 : values_.size())) next_values_.push_back(allocate(bytes_of(precision_)));
}

Tissue Tissue::copy_to(const Backend& backend) const {
  Tissue copy;
  copy.extent_ = extent_;
  copy.anatomy_ = anatomy_;
  copy.cells_ = cells_;
  copy.scar_edition_ = scar_edition_;
  copy.pitch_ = pitch_;
  copy.precision_ = precision_;
  copy.backend_ = &backend;
  copy.fields_ = fields_;
  for (const Memory& field : values_) copy.values_.push_back(field.copy_to(backend));
  copy.scar_ = scar_.copy_to(backend);
  return copy;
}

Tissue Tissue::converted(int n, Precision precision, const Backend& backend) const {
  if (n == this->n() && precision == precision_) return copy_to(backend);
  if (&backend != backend_) return copy_to(backend).converted(n, precision, backend);
  Tissue result(n, precision, backend, fields_, anatomy_);
  const bool counts_sides = has_scar() && !anatomy_;
  if (counts_sides) result.scar_ = result.allocate(1);
  result.note_scar_change();
  with_real(precision_, [&]<class From>(From) {
    with_real(precision, [&]<class To>(To) {
      for (int first = 0; first < fields_.size(); first += 2) {
        const int second = std::min(first + 1, fields_.size() - 1);
        const VolumeGrid<From> from = volume_grid_of<From>(values_[first], values_[second]);
        const VolumeGrid<To> to = result.volume_grid_of<To>(result.values_[first], result.values_[second]);
        backend.run(anatomy_ ? CellJob(VolumeResampleJob<From, To>{from, to}) : ResampleJob<From, To>{from, to},
                    result.area());
      }
    });
  });
  if (counts_sides) result.count_sides(result.area());
  backend.wait();
  return result;
}

Tissue Tissue::with_fields(const FieldSet& fields) const {
  Tissue result(n(), precision_, *backend_, fields, anatomy_);
  result.scar_ = scar_.copy_to(*backend_);
  result.scar_edition_ = scar_edition_;
  for (int field = 0; field < fields.size(); ++field) {
    if (const int old = origin_of(field, fields, fields_); old < fields_.size())
      backend_->copy(result.values_[field].as<void>(), values_[old].as<void>(), field_bytes());
  }
  return result;
}

void Tissue::paint_into(const Shape& shape, Paint paint, const Memory& e, const Memory& r, double value) {
  const Footprint footprint = anatomy_ ? Footprint(shape, extent_) : Footprint(shape, n());
  with_real(precision_, [&]<class Real>(Real) {
    const VolumeGrid<Real> cells = volume_grid_of<Real>(e, r);
    const auto real = static_cast<Real>(value);
    backend_->run(anatomy_ ? CellJob(VolumePaintJob<Real>{cells, paint, real, footprint.cells})
                           : PaintJob<Real>{cells, paint, real, footprint.cells, footprint.shear},
                  footprint.area);
  });
}

void Tissue::fill(const Shape& shape, int field, double value) {
  paint_into(shape, Paint::set_e, values_[field], values_[field], value);
}

void Tissue::fill_from(int field, std::span<const double> values, std::span<const std::uint8_t> choices) {
  const Memory staged(host_backend(), field_bytes());
  with_real(precision_, [&]<class Real>(Real) {
    const Grid<Real> cells = grid_of<Real>(staged, staged);
    auto choice = choices.begin();
    for_each_cell(area(), [&](int x, int y) { cells.e[cells.index(x, y)] = static_cast<Real>(values[*choice++]); });
  });
  backend_->copy(values_[field].as<void>(), staged.as<void>(), field_bytes());
}

// Before it heals. Scar holds zeros, which are rest only for Aliev-Panfilov.
void Tissue::put_scar_at_rest(const Shape& shape) {
  if (!has_scar() || fields_ == FieldSet{}) return;
  for (int field = 0; field < fields_.size(); ++field)
    paint_into(shape, Paint::set_e_in_scar, values_[field], values_[field], fields_.rest[field]);
}

void Tissue::remove_scar() {
  if (anatomy_) return paint(Shape::everything(), Paint::heal);
  put_scar_at_rest(Shape::everything());
  scar_ = {};
  note_scar_change();
}

void Tissue::count_sides(Area area, Shear shear) {
  with_real(precision_, [&]<class Real>(Real) { backend_->run(CountSidesJob<Real>{grid<Real>(), shear}, area); });
}

void Tissue::paint(const Shape& shape, Paint paint, double value) {
  if (paint == Paint::heal && !has_scar()) return;
  const bool first_scar = paint == Paint::scar && !has_scar();
  if (first_scar) scar_ = allocate(1);
  if (paint == Paint::heal) put_scar_at_rest(shape);
  paint_into(shape, paint, values_[fields_.potential], values_[fields_.recovery], value);
  if (paint != Paint::scar && paint != Paint::heal) return;
  note_scar_change();
  if (anatomy_) return;
  const Footprint footprint(shape, n());
  first_scar ? count_sides(area()) : count_sides(footprint.area, footprint.shear);
}

std::size_t Tissue::packed_size(long long cells, Precision precision, bool scar, int fields) {
  return cells * (fields * bytes_of(precision) + (scar ? 1 : 0));
}

template <class Visit>
void Tissue::for_each_index(Visit visit) const {
  const ScarCode* const mask = anatomy_ ? origin<ScarCode>(scar_) : nullptr;
  for_each_cell(area(), [&](int x, int y) {
    const std::ptrdiff_t i = static_cast<std::ptrdiff_t>(y) * pitch_ + x;
    if (mask == nullptr || mask[i] != outside_code) visit(i);
  });
}

std::string Tissue::packed() const {
  std::string bytes(packed_size(cells_, precision_, has_scar(), fields_.size()), '\0');
  char* next = bytes.data();
  with_real(precision_, [&]<class Real>(Real) {
    for (const Memory& memory : values_) {
      for_each_index([&, field = origin<Real>(memory)](std::ptrdiff_t i) {
        std::memcpy(next, field + i, sizeof(Real));
        next += sizeof(Real);
      });
    }
    if (has_scar()) for_each_index([&, cells = grid<Real>()](std::ptrdiff_t i) { *next++ = cells.is_scar(i) ? 1 : 0; });
  });
  return bytes;
}

void Tissue::unpack(std::string_view bytes, bool scar) {
  if (!anatomy_) scar_ = scar ? allocate(1) : Memory();
  note_scar_change();
  const char* next = std::to_address(bytes.begin());
  with_real(precision_, [&]<class Real>(Real) {
    for (const Memory& memory : values_) {
      for_each_index([&, field = origin<Real>(memory)](std::ptrdiff_t i) {
        std::memcpy(field + i, next, sizeof(Real));
        next += sizeof(Real);
      });
    }
  });
  if (!scar) return;
  for_each_index([&, mask = origin<ScarCode>(scar_)](std::ptrdiff_t i) { mask[i] = *next++ != 0 ? scar_flag : 0; });
  if (!anatomy_) count_sides(area());
}

}  // namespace rotor::cardiac
