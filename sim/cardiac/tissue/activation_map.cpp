#include "sim/cardiac/tissue/activation_map.hpp"

namespace rotor::cardiac {
namespace {

template <class Real>
std::optional<double> time_between_cells(const VolumeGrid<Real>& times, Point point) {
  const std::array cells{times.n, times.height, times.depth};
  const std::array at{point.x, point.y, point.z};
  double sum = 0, weights = 0;
  for (int corner = 0; corner < 8; ++corner) {
    std::array<int, 3> cell{};
    double weight = 1;
    for (int axis = 0; axis < 3; ++axis) {
      const double exact = std::clamp(at[axis] * times.n - 0.5, 0.0, cells[axis] - 1.0);
      cell[axis] = static_cast<int>((corner >> axis & 1) != 0 ? std::ceil(exact) : std::floor(exact));
      weight *= 1 - std::abs(exact - cell[axis]);
    }
    const Real time = times.e[times.voxel(cell[0], cell[1], cell[2])];
    if (time == ActivationJob<Real>::never) continue;
    sum += weight * time;
    weights += weight;
  }
  return weights > 0 ? std::optional(sum / weights) : std::nullopt;
}

}  // namespace

void ActivationMap::observe(const Tissue& tissue, double time) {
  const Backend& backend = tissue.backend();
  const bool is_first = times_.size() == 0;
  if (is_first) {
    before_ = Memory(backend, tissue.field_bytes());
    times_ = Memory(backend, tissue.field_bytes());
    first_look_ = time;
  }
  with_real(tissue.precision(), [&]<class Real>(Real) {
    backend.run(ActivationJob<Real>{tissue.grid<Real>(), Real(level_), keeps_ == Keeps::first,
                                    tissue.origin<Real>(before_), tissue.origin<Real>(times_),
                                    is_first ? ActivationJob<Real>::never : Real(last_look_ - first_look_),
                                    Real(time - first_look_)},
                tissue.area());
  });
  last_look_ = time;
}

std::vector<std::optional<double>> ActivationMap::at(const Tissue& tissue, std::span<const Point> points) const {
  const Memory on_host = times_.copy_to(host_backend());
  std::vector<std::optional<double>> times;
  for (const Point point : points) {
    const std::optional<double> time = with_real(tissue.precision(), [&]<class Real>(Real) {
      return time_between_cells(tissue.volume_grid_of<Real>(on_host, on_host), point);
    });
    times.push_back(time ? std::optional(first_look_ + *time) : std::nullopt);
  }
  return times;
}

}  // namespace rotor::cardiac
