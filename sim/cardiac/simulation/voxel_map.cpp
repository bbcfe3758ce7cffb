#include "sim/cardiac/simulation/voxel_map.hpp"

#include <algorithm>

#include "sim/cardiac/tissue/footprint.hpp"

namespace rotor::cardiac {
namespace {

// Segments are listed brick by brick, so that the threads of a block share most of the neighbours that they load.
constexpr Extent brick{32, 8, 4};

// Those with a fibre in any of their cells.
std::vector<int> list_segments(const cell::Voxel* voxels, Extent extent, int pitch) {
  std::vector<int> segments;
  const auto list_brick = [&](int left, int top, int bottom) {
    for (int z = bottom; z < std::min(bottom + brick.z, extent.z); ++z) {
      for (int y = top; y < std::min(top + brick.y, extent.y); ++y) {
        for (int x = left; x < std::min(left + brick.x, extent.x); x += cell::segment_cells) {
          const int first = (z * extent.y + y) * pitch + x;
          if (std::any_of(voxels + first, voxels + first + cell::segment_cells, std::identity()))
            segments.push_back(first);
        }
      }
    }
  };
  for (int z = 0; z < extent.z; z += brick.z) {
    for (int y = 0; y < extent.y; y += brick.y) {
      for (int x = 0; x < extent.x; x += brick.x) list_brick(x, y, z);
    }
  }
  return segments;
}

}  // namespace

void VoxelMap::lay_out_fibres(const Tissue& tissue, const Fibres& fibres) {
  const Anatomy anatomy = tissue.anatomy().value_or(Anatomy{});
  const Extent extent = tissue.extent();
  const int pitch = tissue.grid<float>().pitch;
  Memory staged(host_backend(), tissue.padded_cells() * sizeof(cell::Voxel));
  cell::Voxel* const voxels = tissue.origin<cell::Voxel>(staged);
  PackedFibre fibre{};
  for_each_centre(extent, [&](int x, int y, int z, Point centre) {
    if (!anatomy.contains(centre)) return;
    if (anatomy.kind != Anatomy::Kind::slab || x == 0) fibre = anatomy.fibre_at(centre, fibres);
    voxels[(z * extent.y + y) * pitch + x] = cell::voxel_with_fibre(fibre[0], fibre[1], fibre[2]);
  });
  const std::vector<int> segments = list_segments(voxels, extent, pitch);
  const Backend& backend = tissue.backend();
  backend.wait();
  voxels_ = {};
  voxels_ = backend.traits.shares_host_memory ? std::move(staged) : staged.copy_to(backend);
  segments_ = Memory(backend, segments.size() * sizeof(int));
  backend.copy(segments_.as<int>(), segments.data(), segments_.size());
}

void VoxelMap::update(const Tissue& tissue, const Scenario& scenario, double time) {
  const Fibres& fibres = scenario.fibres;
  if (tissue.n() != n_ || fibres.angle != fibres_.angle || fibres.rotation != fibres_.rotation) {
    lay_out_fibres(tissue, fibres);
    n_ = tissue.n();
    fibres_ = fibres;
    scar_edition_ = -1;
  }
  std::vector<Shape> paced;
  for (const Stimulus& stimulus : scenario.stimuli) {
    if (stimulus.is_on(time)) paced.push_back(stimulus.shape);
  }
  if (tissue.scar_edition() == scar_edition_ && paced == paced_) return;
  with_real(tissue.precision(), [&]<class Real>(Real) {
    const VolumeGrid<Real> grid = tissue.volume_grid<Real>();
    cell::Voxel* const voxels = tissue.origin<cell::Voxel>(voxels_);
    tissue.backend().run(OpenFacesJob<Real>{grid, voxels}, tissue.area());
    for (const Shape& shape : paced) {
      const Footprint footprint(shape, tissue.extent());
      tissue.backend().run(PaceJob<Real>{grid, voxels, footprint.cells}, footprint.area);
    }
  });
  scar_edition_ = tissue.scar_edition();
  paced_ = std::move(paced);
}

}  // namespace rotor::cardiac
