#pragma once

#include "sim/cardiac/model/scenario.hpp"
#include "sim/cardiac/tissue/tissue.hpp"
#include "sim/cell/stepper.hpp"

namespace rotor::cardiac {

// What the stencil with fibres reads besides the states, kept in step with a tissue and its scenario.
class VoxelMap {
 public:
  // Valid until the next call. The tissue must be prepared to step, and stay on one back end.
  template <class Real>
  cell::Volume<Real> volume_of(const Tissue& tissue, const Scenario& scenario, double time) {
    update(tissue, scenario, time);
    cell::Volume<Real> volume{.next_potential = tissue.origin<Real>(tissue.next_field(tissue.fields().potential)),
                              .voxels = tissue.origin<cell::Voxel>(voxels_),
                              .segments = {segments_.as<int>(), segments_.size() / sizeof(int)},
                              .pitch = tissue.grid<Real>().pitch,
                              .layer_pitch = tissue.layer_pitch(),
                              .across = scenario.fibres.across,
                              .has_paced_cells = !paced_.empty()};
    for (int field = 0; field < tissue.fields().size(); ++field)
      volume.states.push_back(tissue.origin<Real>(tissue.field(field)));
    return volume;
  }

 private:
  void update(const Tissue& tissue, const Scenario& scenario, double time);
  void lay_out_fibres(const Tissue& tissue, const Fibres& fibres);

  Memory voxels_, segments_;
  // What those were made for.
  int n_ = 0;
  Fibres fibres_;
  long long scar_edition_ = -1;
  std::vector<Shape> paced_;
};

}  // namespace rotor::cardiac
