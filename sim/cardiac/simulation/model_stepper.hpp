#pragma once

#include "sim/cardiac/kernels/kernel_table.hpp"
#include "sim/cardiac/model/scenario.hpp"

namespace rotor::cell {
class Stepper;
}  // namespace rotor::cell

// Stepping a model from its equations. A setup names a hand-written kernel even then, and decides only where it runs.
namespace rotor::cardiac {

// These two are in no table, since the races and benchmarks that read it are of Aliev-Panfilov.
const KernelInfo& generated_kernel();
const KernelInfo& interpreted_kernel();
// What steps this scenario. Without NVRTC, a model is interpreted even where there is a GPU.
const KernelInfo& kernel_for(const Scenario& scenario, const Setup& setup);
// The name that a setup needs to get this kernel: that of a hand-written one in the same place.
std::string setup_name_of(const std::string& kernel);

// A sentence that says why something cannot be done for this scenario's model.
std::string only_for_aliev_panfilov(std::string_view what, const Scenario& scenario);

// Compiles what the model will need, on any thread, so that the run does not wait for it.
void compile_ahead(const Dynamics& dynamics, const Setup& setup, bool as_voxels = false);

class VoxelMap;

class ModelStepper {
 public:
  ModelStepper(const Scenario& scenario, const Setup& setup);
  ModelStepper(const ModelStepper&) = delete;
  ModelStepper& operator=(const ModelStepper&) = delete;
  ~ModelStepper();

  // The scenario must have the equations that it was made for.
  void advance(Tissue& tissue, const Scenario& scenario, double time, double dt, int steps);
  // Writes any variable, by its full name, to an array in the tissue's layout. Returns false if there is none such.
  bool evaluate(const Tissue& tissue, const Scenario& scenario, double time, const std::string& variable, Memory& out);
  KernelLayout layout(const Tissue& tissue, const Scenario& scenario) const;

 private:
  std::unique_ptr<cell::Stepper> stepper_;
  std::unique_ptr<VoxelMap> voxels_;
  std::shared_ptr<const std::string> source_, voxel_source_;
};

}  // namespace rotor::cardiac
