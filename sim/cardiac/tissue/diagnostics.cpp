#include "sim/cardiac/tissue/diagnostics.hpp"

#include <tuple>

namespace rotor::cardiac {

template <template <class> class Job, class... Arguments>
Reduction Diagnostics::reduce(const Tissue& tissue, Area area, Arguments... arguments) {
  return with_real(tissue.precision(), [&]<class Real>(Real) {
    return tissue.backend().reduce(Job<Real>{tissue.grid<Real>(), arguments...}, area, scratch_);
  });
}

Norms Diagnostics::norms(const Tissue& tissue) {
  const Reduction total = reduce<NormJob>(tissue, tissue.area());
  return {total.max, std::sqrt(total.sum / static_cast<double>(tissue.cells()))};
}

long long Diagnostics::scar_cells(const Tissue& tissue) {
  return std::llround(reduce<ScarAreaJob>(tissue, tissue.area()).sum);
}

TipScan Diagnostics::tip_scan(const Tissue& tissue) {
  if (tissue.anatomy()) return filament_scan(tissue);
  return with_real(tissue.precision(), [&]<class Real>(Real) {
    return tip_scan(tissue.backend(), tissue.grid<Real>(), tissue.fields(), tissue.area());
  });
}

template <class Real>
TipScan Diagnostics::tip_scan(const Backend& backend, const Grid<Real>& grid, const FieldSet& fields, Area area) {
  struct Found {
    TipCounts counts;
    Tip tips[max_listed_tips];
  };
  auto* there = scratch_.reserve<Found>(backend, 1);
  const auto found = std::make_unique<Found>();
  backend.copy(there, found.get(), sizeof(TipCounts));
  backend.run(TipJob<Real>{grid, {grid, fields}, &there->counts, there->tips}, area);
  backend.copy(found.get(), there, sizeof(Found));

  const int count = found->counts.tips;
  TipScan tip_scan{found->counts.non_finite == 0, count, {found->tips, found->tips + std::min(count, max_listed_tips)}};
  std::ranges::sort(tip_scan.tips, {}, [](const Tip& tip) { return std::tuple(tip.y, tip.x); });
  return tip_scan;
}

template TipScan Diagnostics::tip_scan(const Backend&, const Grid<float>&, const FieldSet&, Area);
template TipScan Diagnostics::tip_scan(const Backend&, const Grid<double>&, const FieldSet&, Area);

Signals Diagnostics::signals(const Tissue& tissue, std::span<const Point> probes) {
  if (tissue.anatomy()) return volume_signals(tissue, probes);
  constexpr int ecg_points_a_side = 128;
  const int n = tissue.n();
  const Backend& backend = tissue.backend();
  const int stride = std::max(1, n / ecg_points_a_side);
  const int side = (n - 1) / stride;
  const double ecg = reduce<EcgJob>(tissue, {0, 0, side, side}, stride).sum / tissue.fields().potential_span.width();
  Signals signals{static_cast<float>(ecg)};
  if (probes.empty()) return signals;
  std::array<ProbeReading, max_probes> readings{};
  with_real(tissue.precision(), [&]<class Real>(Real) {
    ProbeJob<Real> job{tissue.grid<Real>(), {}, scratch_.reserve<ProbeReading>(backend, max_probes)};
    std::ranges::copy(probes, job.probes.begin());
    backend.run(job, {0, 0, static_cast<int>(probes.size()), 1});
    backend.copy(readings.data(), job.readings, probes.size() * sizeof(ProbeReading));
  });
  std::ranges::transform(readings, signals.probes.begin(), &ProbeReading::cell);
  std::ranges::transform(readings, signals.around.begin(), &ProbeReading::around);
  return signals;
}

LineProfile Diagnostics::along(const Tissue& tissue, Line line) {
  if (tissue.anatomy()) return along_in_volume(tissue, line);
  const Backend& backend = tissue.backend();
  auto* const there = scratch_.reserve<float>(backend, line_points);
  with_real(tissue.precision(), [&]<class Real>(Real) {
    backend.run(LineJob<Real>{tissue.grid<Real>(), line, Share<float>(tissue.fields().potential_span), there},
                {0, 0, line_points, 1});
  });
  LineProfile profile{};
  backend.copy(profile.data(), there, sizeof profile);
  return profile;
}

Span Diagnostics::extremes(const Tissue& tissue, const Memory& values) {
  const auto furthest = [&](int sign) {
    return sign * with_real(tissue.precision(), [&]<class Real>(Real) {
             const ExtremeJob<Real> job{tissue.grid_of<Real>(values, values), sign};
             return tissue.backend().reduce(job, tissue.area(), scratch_).max;
           });
  };
  return {furthest(-1), furthest(1)};
}

void Diagnostics::draw(const Tissue& tissue, const Canvas& canvas) {
  draw(tissue, tissue.field(tissue.fields().potential), tissue.fields().potential_span, canvas);
}

void Diagnostics::draw(const Tissue& tissue, const Memory& values, Span span, const Canvas& canvas) {
  if (tissue.anatomy()) return draw_volume(tissue, values, span, canvas);
  const Backend& backend = tissue.backend();
  const int side = canvas.side();
  const std::size_t count = static_cast<std::size_t>(side) * side;
  const bool copies = !backend.traits.shares_host_memory && canvas.surface == 0;
  Texel* const texels = copies ? scratch_.reserve<Texel>(backend, count) : canvas.texels;
  with_real(tissue.precision(), [&]<class Real>(Real) {
    const FieldSet& fields = tissue.fields();
    backend.run(DrawJob<Real>{tissue.grid_of<Real>(values, tissue.field(fields.recovery)), canvas.stride, side, texels,
                              canvas.surface, Share<Real>(span), Share<Real>(fields.recovery_span)},
                {0, 0, side, side});
  });
  if (copies) backend.copy(canvas.texels, texels, count * sizeof(Texel));
}

}  // namespace rotor::cardiac
