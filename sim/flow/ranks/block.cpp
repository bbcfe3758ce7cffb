#include "sim/flow/ranks/block.hpp"

#include <cstring>
#include <fstream>

#include "sim/cardiac/kernels/kernels.hpp"
#include "sim/cardiac/simulation/start.hpp"
#include "sim/cardiac/tissue/footprint.hpp"
#include "support/error.hpp"

namespace rotor::flow {
namespace {
using cardiac::Paint;

// As a Tissue's, which v5's loads count on.
constexpr int row_alignment = 32;

int pitch_for(Area held) { return cardiac::round_up(held.right - held.left + 2, row_alignment); }
std::ptrdiff_t margin_for(int pitch) { return pitch + row_alignment; }

std::size_t padded_cells(Area held) {
  const int pitch = pitch_for(held);
  return static_cast<std::size_t>(pitch) * (held.bottom - held.top) + 2 * margin_for(pitch);
}

}  // namespace

// A halo's outermost cells count their healthy sides too, which takes one cell more.
Area Block::held_by(const Geometry& geometry, int rank, const cardiac::Backend& backend) {
  return geometry.with_halo(geometry.block_of(rank),
                            backend.traits.shares_host_memory ? max_depth + 1 : cardiac::BandKernel::reach);
}

std::size_t Block::bytes_needed(const Geometry& geometry, int rank, cardiac::Precision precision,
                                const cardiac::Backend& backend) {
  return padded_cells(held_by(geometry, rank, backend)) * (cardiac::values_per_update * bytes_of(precision) + 1);
}

Block::Block(const Geometry& geometry, int rank, cardiac::Precision precision, const cardiac::Backend& backend,
             bool scar)
    : geometry_(geometry),
      own_(geometry.block_of(rank)),
      held_(held_by(geometry, rank, backend)),
      pitch_(pitch_for(held_)),
      precision_(precision),
      backend_(&backend) {
  for (auto* const pair : {&values_, &next_values_}) {
    for (cardiac::Memory& field : *pair) field = {backend, padded_cells(held_) * bytes_of(precision)};
  }
  if (scar) scar_ = {backend, padded_cells(held_)};
}

std::ptrdiff_t Block::offset_of(int x, int y) const {
  return margin_for(pitch_) + static_cast<std::ptrdiff_t>(y - held_.top) * pitch_ + x - held_.left;
}

void Block::paint(const cardiac::Shape& shape, Paint paint, double value) {
  const cardiac::Footprint footprint(shape, geometry_.n);
  // Its columns may be sheared, and would then slide out of this block.
  const Area area = overlap({held_.left, footprint.area.top, held_.right, footprint.area.bottom}, held_);
  if (is_empty(area)) return;
  with_fields([&]<class Real>(const cardiac::Fields<Real>& fields) {
    backend_->run(cardiac::PaintJob<Real>{fields, paint, static_cast<Real>(value), footprint.cells, {}}, area);
  });
}

void Block::count_sides() {
  with_fields([&]<class Real>(const cardiac::Fields<Real>& fields) {
    backend_->run(cardiac::CountSidesJob<Real>{fields, {}}, geometry_.with_halo(own_, max_depth));
  });
}

void Block::lay_out_start(const cardiac::Scenario& scenario) {
  if (scenario.start != cardiac::Scenario::Start::rest) {
    const auto [excited, refractory] = crossed_halves(scenario);
    paint(excited, Paint::set_e, 1);
    paint(refractory, Paint::set_r, scenario.start_r);
  }
  if (!has_scar()) return;
  for (const auto& [shape, erase] : scenario.scars) paint(shape, erase ? Paint::heal : Paint::scar);
  count_sides();
}

void Block::load(const std::filesystem::path& file, const cardiac::StateHeader& header) {
  std::ifstream stream(file, std::ios::binary);
  const std::size_t n = geometry_.n, columns = held_.right - held_.left;
  std::size_t array_at = header.fields_at;
  const auto load_array = [&]<class Stored, class Held>(const cardiac::Memory& memory, Held (*convert)(Stored)) {
    std::vector<Stored> stored(columns);
    std::vector<Held> row(columns);
    for (int y = held_.top; y < held_.bottom; ++y) {
      stream.seekg(static_cast<std::streamoff>(array_at + (y * n + held_.left) * sizeof(Stored)));
      if (!stream.read(reinterpret_cast<char*>(stored.data()), static_cast<std::streamsize>(columns * sizeof(Stored))))
        refuse("cannot read {}", file.string());
      std::ranges::transform(stored, row.begin(), convert);
      backend_->copy(memory.as<Held>() + offset_of(held_.left, y), row.data(), columns * sizeof(Held));
    }
    array_at += n * n * sizeof(Stored);
  };
  with_real(header.setup.precision, [&]<class From>(From) {
    with_real(precision_, [&]<class To>(To) {
      for (const cardiac::Memory& field : values_)
        load_array(field, +[](From value) { return static_cast<To>(value); });
    });
  });
  if (!has_scar()) return;
  load_array(scar_, +[](char is_scar) -> cardiac::ScarCode { return is_scar != 0 ? cardiac::scar_flag : 0; });
  count_sides();
}

template <class Visit>
void Block::for_each_run(Area area, Visit visit) const {
  // Whole rows go with their padding, since a GPU takes long over each copy. Both blocks then have the same pitch.
  const bool whole_rows = area.left == 0 && area.right == geometry_.n;
  const int rows = whole_rows ? area.bottom - area.top : 1, value = bytes_of(precision_);
  const std::size_t bytes = (static_cast<std::size_t>(rows - 1) * pitch_ + area.right - area.left) * value;
  for (const cardiac::Memory& field : values_) {
    for (int y = area.top; y < area.bottom; y += rows)
      visit(field.as<std::byte>() + offset_of(area.left, y) * value, bytes);
  }
}

std::size_t Block::packed_size(Area area) const {
  std::size_t size = 0;
  for_each_run(area, [&](const std::byte* /*cells*/, std::size_t bytes) { size += bytes; });
  return size;
}

void Block::pack(Area area, std::byte* bytes) const {
  for_each_run(area, [&](const std::byte* cells, std::size_t size) {
    backend_->copy(std::exchange(bytes, bytes + size), cells, size);
  });
}

void Block::unpack(Area area, const std::byte* bytes) {
  for_each_run(area, [&](std::byte* cells, std::size_t size) {
    backend_->copy(cells, std::exchange(bytes, bytes + size), size);
  });
}

std::vector<std::byte> Block::own_row(int field, int y) const {
  const bool mask = field == std::ssize(values_);
  const std::ptrdiff_t value = mask ? 1 : bytes_of(precision_);
  std::vector<std::byte> row((own_.right - own_.left) * value);
  backend_->copy(row.data(), (mask ? scar_ : values_[field]).as<std::byte>() + offset_of(own_.left, y) * value,
                 row.size());
  if (!mask) return row;
  for (std::byte& code : row) code = code >= std::byte{cardiac::scar_flag} ? std::byte{1} : std::byte{0};
  return row;
}

}  // namespace rotor::flow
