#include "sim/cardiac/tissue/diagnostics.hpp"

#include <tuple>

#include "sim/cardiac/run_job.hpp"

namespace rotor::cardiac {

template <class T>
T* Diagnostics::scratch(Place place, std::size_t count) {
  Memory& memory = place == Place::gpu ? gpu_scratch_ : host_scratch_;
  if (memory.size() < count * sizeof(T)) memory = Memory(place, count * sizeof(T));
  return memory.as<T>();
}

template <class Job>
Reduction Diagnostics::reduce(Place place, const Job& job, int side) {
  Reduction total;
  if (place == Place::host) {
    run_on_host([&](int x, int y) { total.add(job(x, y)); }, {0, 0, side, side});
  } else if constexpr (ROTOR_HAS_CUDA) {
    std::array<Reduction, tally_blocks> partial;
    auto* on_gpu = scratch<Reduction>(place, partial.size());
    tally_on_gpu(job, {0, 0, side, side}, on_gpu);
    transfer(place, partial.data(), on_gpu, sizeof partial);
    for (const Reduction& part : partial) total.add(part);
  }
  return total;
}

Norms Diagnostics::norms(const Tissue& tissue) {
  const Reduction total = with_real(tissue.precision(), [&]<class Real>(Real) {
    return reduce(tissue.place(), NormJob<Real>{tissue.grid<Real>()}, tissue.n());
  });
  return {total.max, std::sqrt(total.sum / (static_cast<double>(tissue.n()) * tissue.n()))};
}

long long Diagnostics::scar_cells(const Tissue& tissue) {
  return with_real(tissue.precision(), [&]<class Real>(Real) {
    return std::llround(reduce(tissue.place(), ScarAreaJob<Real>{tissue.grid<Real>()}, tissue.n()).sum);
  });
}

TipScan Diagnostics::tip_scan(const Tissue& tissue) {
  struct Found {
    TipCounts counts;
    Tip tips[max_listed_tips];
  };
  const Place place = tissue.place();
  auto* there = scratch<Found>(place, 1);
  const auto found = std::make_unique<Found>();
  transfer(place, there, found.get(), sizeof(TipCounts));
  with_real(tissue.precision(), [&]<class Real>(Real) {
    run_job(place, TipJob<Real>{tissue.grid<Real>(), &there->counts, there->tips}, {0, 0, tissue.n(), tissue.n()});
  });
  transfer(place, found.get(), there, sizeof(Found));

  const int count = found->counts.tips;
  TipScan tip_scan{found->counts.non_finite == 0, count, {found->tips, found->tips + std::min(count, max_listed_tips)}};
  std::ranges::sort(tip_scan.tips, {}, [](const Tip& tip) { return std::tuple(tip.y, tip.x); });
  return tip_scan;
}

Signals Diagnostics::signals(const Tissue& tissue, std::span<const Point> probes) {
  constexpr int ecg_points_a_side = 128;
  const int n = tissue.n();
  const Place place = tissue.place();
  Signals signals;
  with_real(tissue.precision(), [&]<class Real>(Real) {
    const Grid<Real> grid = tissue.grid<Real>();
    const int stride = std::max(1, n / ecg_points_a_side);
    signals.ecg = static_cast<float>(reduce(place, EcgJob<Real>{grid, stride}, (n - 1) / stride).sum);
    if (probes.empty()) return;
    ProbeJob<Real> job{grid, {}, scratch<Texel>(place, max_probes)};
    const auto cell = [n](double at) { return std::clamp(static_cast<int>(at * n), 0, n - 1); };
    std::ranges::transform(probes, job.cells.begin(), [&](Point at) { return grid.index(cell(at.x), cell(at.y)); });
    run_job(place, job, {0, 0, static_cast<int>(probes.size()), 1});
    transfer(place, signals.probes.data(), job.values, probes.size() * sizeof(Texel));
  });
  return signals;
}

void Diagnostics::draw(const Tissue& tissue, const Canvas& canvas) {
  const Place place = tissue.place();
  const int side = canvas.side();
  const std::size_t count = static_cast<std::size_t>(side) * side;
  const bool copies = place == Place::gpu && canvas.surface == 0;
  Texel* const texels = copies ? scratch<Texel>(place, count) : canvas.texels;
  with_real(tissue.precision(), [&]<class Real>(Real) {
    run_job(place, DrawJob<Real>{tissue.grid<Real>(), canvas.stride, side, texels, canvas.surface}, {0, 0, side, side});
  });
  if (copies) transfer(place, canvas.texels, texels, count * sizeof(Texel));
}

}  // namespace rotor::cardiac
