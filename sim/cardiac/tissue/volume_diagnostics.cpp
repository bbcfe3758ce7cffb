#include <algorithm>

#include "sim/cardiac/tissue/diagnostics.hpp"
#include "sim/cardiac/tissue/filaments.hpp"

namespace rotor::cardiac {

TipScan Diagnostics::filament_scan(const Tissue& tissue) {
  struct Found {
    TipCounts counts;
    Piercing piercings[max_piercings];
  };
  const Backend& backend = tissue.backend();
  auto* const there = scratch_.reserve<Found>(backend, 1);
  TipCounts counts{};
  backend.copy(&there->counts, &counts, sizeof counts);
  with_real(tissue.precision(), [&]<class Real>(Real) {
    const VolumeGrid<Real> grid = tissue.volume_grid<Real>();
    backend.run(FilamentJob<Real>{grid, {grid, tissue.fields()}, &there->counts, there->piercings}, tissue.area());
  });
  backend.copy(&counts, &there->counts, sizeof counts);
  TipScan scan{counts.non_finite == 0};
  if (counts.tips == 0 || !scan.finite) return scan;

  std::vector<Piercing> piercings(std::min(counts.tips, max_piercings));
  backend.copy(piercings.data(), there->piercings, piercings.size() * sizeof(Piercing));
  scan.filaments = join_into_filaments(std::move(piercings), tissue.extent());
  scan.tip_count = static_cast<int>(scan.filaments.size());
  for (const Filament& filament : scan.filaments) scan.filament_length += length_of(filament);
  return scan;
}

Signals Diagnostics::volume_signals(const Tissue& tissue, std::span<const Point> probes) {
  constexpr double ecg_points = 1e5;
  const Backend& backend = tissue.backend();
  const Extent extent = tissue.extent();
  const int stride = static_cast<int>(std::ceil(std::cbrt(static_cast<double>(extent.cells()) / ecg_points)));
  const int height = divide_up(extent.y, stride);
  Signals signals;
  for (Surroundings& around : signals.around) around.fill(NAN);
  with_real(tissue.precision(), [&]<class Real>(Real) {
    const VolumeGrid<Real> grid = tissue.volume_grid<Real>();
    const Area points{0, 0, divide_up(extent.x, stride), height * divide_up(extent.z, stride)};
    const double ecg = backend.reduce(VolumeEcgJob<Real>{grid, stride, height}, points, scratch_).sum;
    signals.ecg = static_cast<float>(ecg / tissue.fields().potential_span.width());
    if (probes.empty()) return;
    auto* const there = scratch_.reserve<Texel>(backend, max_probes);
    for (std::size_t i = 0; i < probes.size(); ++i)
      backend.run(VolumeLineJob<Real>{grid, {probes[i], probes[i]}, 1, there + i}, {0, 0, 1, 1});
    backend.copy(signals.probes.data(), there, probes.size() * sizeof(Texel));
  });
  return signals;
}

LineProfile Diagnostics::along_in_volume(const Tissue& tissue, Line line) {
  const Backend& backend = tissue.backend();
  auto* const there = scratch_.reserve<Texel>(backend, line_points);
  with_real(tissue.precision(), [&]<class Real>(Real) {
    backend.run(VolumeLineJob<Real>{tissue.volume_grid<Real>(), line, line_points, there}, {0, 0, line_points, 1});
  });
  std::array<Texel, line_points> cells{};
  backend.copy(cells.data(), there, sizeof cells);
  LineProfile profile{};
  std::ranges::transform(cells, profile.begin(), Share<float>(tissue.fields().potential_span), &Texel::e);
  return profile;
}

void Diagnostics::draw_volume(const Tissue& tissue, const Memory& values, Span span, const Canvas& canvas) {
  const Backend& backend = tissue.backend();
  const Extent sides = canvas.volume_sides();
  const bool copies = !backend.traits.shares_host_memory && canvas.surface == 0;
  VolumeTexel* const texels = copies ? scratch_.reserve<VolumeTexel>(backend, sides.cells()) : canvas.volume_texels;
  with_real(tissue.precision(), [&]<class Real>(Real) {
    const FieldSet& fields = tissue.fields();
    backend.run(
        VolumeDrawJob<Real>{tissue.volume_grid_of<Real>(values, tissue.field(fields.recovery)), canvas.stride, sides.x,
                            sides.y, texels, canvas.surface, Share<Real>(span), Share<Real>(fields.recovery_span)},
        {0, 0, sides.x, sides.y * sides.z});
  });
  if (copies) backend.copy(canvas.volume_texels, texels, sides.cells() * sizeof(VolumeTexel));
}

}  // namespace rotor::cardiac
