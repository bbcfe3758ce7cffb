#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "sim/cardiac/kernels/fold.hpp"
#include "sim/cardiac/kernels/setup.hpp"
#include "sim/cardiac/tissue/tissue.hpp"

namespace rotor::cardiac {

// How a kernel version cuts up a given tissue and what that costs.
struct KernelLayout {
  std::vector<std::string> sources;  // under sim/cardiac/kernels, the main one first
  std::string unit;                  // what owns a piece: "block", "tile", "strip"
  int width = 0;                     // of a piece, in cells
  int height = 0;
  int halo_x = 0;
  int halo_y = 0;
  int steps_per_pass = 1;
  // Values that it loads and stores for one cell and step, halos included. Reads of a
  // neighbour that was just loaded are left to the cache.
  double values_moved = values_per_update;

  struct Resources {
    int threads;
    int registers;
    int shared_bytes;
    double occupancy;
  };
  std::optional<Resources> resources;  // for GPU kernels
  std::shared_ptr<const std::string>
      main_text;  // of sources.front(), if that lies elsewhere
  // Where the pieces end, from the left and from the top, if they differ in size.
  std::vector<int> rights, bottoms;
  bool stays_on_chip = false;  // for a launch of any length, but for the pieces' rims

  // The first column or row of the piece that holds this one, and that after its last.
  std::pair<int, int> columns_around(int x) const { return around(x, width, rights); }
  std::pair<int, int> rows_around(int y) const { return around(y, height, bottoms); }

  double area_with_halo() const {
    return (width + 2.0 * halo_x) * (height + 2.0 * halo_y);
  }
  // For a kernel whose every pass loads each piece with its halo and stores it without.
  double values_moved_in_passes() const {
    return 2 * (area_with_halo() / width / height + 1) / steps_per_pass;
  }

 private:
  static std::pair<int, int> around(int i, int size, const std::vector<int>& ends) {
    if (ends.empty()) return {i / size * size, (i / size + 1) * size};
    const auto end = std::upper_bound(ends.begin(), ends.end() - 1, i);
    return {end == ends.begin() ? 0 : end[-1], *end};
  }
};

// One kernel version, ready to run.
class Stepper {
 public:
  virtual ~Stepper() = default;
  // Takes at least one step. On the GPU it only queues them. A kernel that can draw
  // also writes the result to the surface, if one is given.
  virtual void advance(Tissue& tissue, const Scheme& scheme, int steps,
                       Surface surface) = 0;
  virtual KernelLayout layout(const Tissue& tissue) const = 0;
};

// Makes a Stepper of a class whose advance(Fields<Real>&, ...) and layout(Grid<Real>)
// are templates.
template <class Kernel>
class StepperOf final : public Stepper {
 public:
  template <class... Arguments>
  explicit StepperOf(const Arguments&... arguments) : kernel_{arguments...} {}

  void advance(Tissue& tissue, const Scheme& scheme, int steps,
               Surface surface) override {
    tissue.step_with(
        [&](auto& fields) { kernel_.advance(fields, scheme, steps, surface); });
  }

  KernelLayout layout(const Tissue& tissue) const override {
    return with_real(tissue.precision(), [&]<class Real>(Real) {
      return kernel_.layout(tissue.grid<Real>());
    });
  }

 private:
  Kernel kernel_;
};

}  // namespace rotor::cardiac
