#include "sim/cardiac/tissue/diagnostics.hpp"

#include <tuple>

namespace rotor::cardiac {

template <template <class> class Job, class... Arguments>
Reduction Diagnostics::reduce(const Tissue& tissue, int side, Arguments... arguments) {
  return with_real(tissue.precision(), [&]<class Real>(Real) {
    return tissue.backend().reduce(Job<Real>{tissue.grid<Real>(), arguments...}, {0, 0, side, side}, scratch_);
  });
}

Norms Diagnostics::norms(const Tissue& tissue) {
  const Reduction total = reduce<NormJob>(tissue, tissue.n());
  return {total.max, std::sqrt(total.sum / (static_cast<double>(tissue.n()) * tissue.n()))};
}

long long Diagnostics::scar_cells(const Tissue& tissue) {
  return std::llround(reduce<ScarAreaJob>(tissue, tissue.n()).sum);
}

TipScan Diagnostics::tip_scan(const Tissue& tissue) {
  struct Found {
    TipCounts counts;
    Tip tips[max_listed_tips];
  };
  const Backend& backend = tissue.backend();
  auto* there = scratch_.reserve<Found>(backend, 1);
  const auto found = std::make_unique<Found>();
  backend.copy(there, found.get(), sizeof(TipCounts));
  with_real(tissue.precision(), [&]<class Real>(Real) {
    backend.run(TipJob<Real>{tissue.grid<Real>(), &there->counts, there->tips}, {0, 0, tissue.n(), tissue.n()});
  });
  backend.copy(found.get(), there, sizeof(Found));

  const int count = found->counts.tips;
  TipScan tip_scan{found->counts.non_finite == 0, count, {found->tips, found->tips + std::min(count, max_listed_tips)}};
  std::ranges::sort(tip_scan.tips, {}, [](const Tip& tip) { return std::tuple(tip.y, tip.x); });
  return tip_scan;
}

Signals Diagnostics::signals(const Tissue& tissue, std::span<const Point> probes) {
  constexpr int ecg_points_a_side = 128;
  const int n = tissue.n();
  const Backend& backend = tissue.backend();
  const int stride = std::max(1, n / ecg_points_a_side);
  Signals signals{static_cast<float>(reduce<EcgJob>(tissue, (n - 1) / stride, stride).sum)};
  if (probes.empty()) return signals;
  with_real(tissue.precision(), [&]<class Real>(Real) {
    const Grid<Real> grid = tissue.grid<Real>();
    ProbeJob<Real> job{grid, {}, scratch_.reserve<Texel>(backend, max_probes)};
    const auto cell = [n](double at) { return std::clamp(static_cast<int>(at * n), 0, n - 1); };
    std::ranges::transform(probes, job.cells.begin(), [&](Point at) { return grid.index(cell(at.x), cell(at.y)); });
    backend.run(job, {0, 0, static_cast<int>(probes.size()), 1});
    backend.copy(signals.probes.data(), job.values, probes.size() * sizeof(Texel));
  });
  return signals;
}

void Diagnostics::draw(const Tissue& tissue, const Canvas& canvas) {
  const Backend& backend = tissue.backend();
  const int side = canvas.side();
  const std::size_t count = static_cast<std::size_t>(side) * side;
  const bool copies = !backend.traits.shares_host_memory && canvas.surface == 0;
  Texel* const texels = copies ? scratch_.reserve<Texel>(backend, count) : canvas.texels;
  with_real(tissue.precision(), [&]<class Real>(Real) {
    backend.run(DrawJob<Real>{tissue.grid<Real>(), canvas.stride, side, texels, canvas.surface}, {0, 0, side, side});
  });
  if (copies) backend.copy(canvas.texels, texels, count * sizeof(Texel));
}

}  // namespace rotor::cardiac
