#pragma once

#include "tests/sim/cardiac/model_fixtures.hpp"

namespace rotor::cardiac {

// At rest, with what `more` adds to the file.
inline Scenario resting_volume(std::string_view shape, int n, std::string_view more = "",
                               std::string_view model = "fenton-karma-1") {
  return parse_scenario(
      fmt::format("version = 2\nn = {}\nmodel.name = '{}'\nstart.kind = 'rest'\nvolume = {{ {} }}\n{}", n, model, shape,
                  more),
      "test");
}

inline constexpr std::string_view small_slab = "shape = 'slab', size = [12, 8, 4]";

// A fifth of its voxels are holes, and each has a fibre of its own.
inline Scenario porous_volume(std::string_view model = "fenton-karma-1") {
  std::minstd_rand random(3);
  std::normal_distribution<double> normal;
  const auto image = std::make_shared<VoxelImage>(Extent{19, 10, 7}, Point{4.75, 2.5, 1.75});
  for (long long i = 0; i < image->extent.cells(); ++i) {
    image->voxels.push_back(
        {static_cast<std::int8_t>(random() % 5 != 0), pack_fibre({normal(random), normal(random), normal(random)})});
  }
  Scenario scenario = resting_volume(small_slab, 8, "", model);
  give_shape(scenario, Anatomy::of(image), image->size.x);
  return scenario;
}

// The same run, with a potential for each cell of its shape.
template <class Potential>
Simulation with_potential(const Scenario& scenario, const Setup& setup, Potential potential) {
  Checkpoint start = Simulation(scenario, {"cpu", Precision::f64}).checkpoint(host_backend());
  const VolumeGrid<double> grid = start.tissue.volume_grid<double>();
  for_each_centre(start.tissue.extent(), [&](int x, int y, int z, Point centre) {
    if (grid.is_healthy(x, y, z)) grid.e[grid.voxel(x, y, z)] = potential(centre);
  });
  return {start, setup};
}

// Every cell differs from its neighbours.
inline Simulation noisy_volume(const Scenario& scenario, const Setup& setup) {
  std::minstd_rand random(7);
  return with_potential(scenario, setup, [&](Point) {
    return scenario.fields().potential_span.at(static_cast<double>(random()) / std::minstd_rand::max());
  });
}

}  // namespace rotor::cardiac
