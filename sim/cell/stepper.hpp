#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "sim/cell/kernels/voxel.hpp"
#include "sim/cell/model.hpp"

// Steps a sheet or a volume of any model's cells: diffusion of the potential, and for each state the scheme that
// schemes.hpp finds, with every term taken from the old state.
namespace rotor::cell {

// A scar mask has a byte a cell: how many of the four neighbours are healthy, plus this if the cell itself is not.
inline constexpr std::uint8_t scar_flag = 8;

// A view of the caller's arrays, all on the host or all on the GPU. Each pointer is to cell (0, 0), and rows lie
// `pitch` cells apart. On the GPU, every row starts a multiple of 4 cells into its allocation. Edges mirror about the
// edge cell, and nothing outside the n x n cells is read or written.
template <class Real>
struct Sheet {
  std::vector<Real*> states;  // in the model's order
  std::vector<Real*> next;    // as many again, for steps to write
  // Null for none. No current flows into scar, whatever it holds, and a step leaves 0 in all its states.
  const std::uint8_t* scar = nullptr;
  // Null for none, which is faster. `pace` is Step::pace where the byte is 1, and 0 where it is 0.
  const std::uint8_t* paced = nullptr;
  int n = 0;
  int pitch = 0;
};

// Any of these may change from call to call, and nothing is compiled again.
struct Step {
  std::span<const double> constants;  // one for each of the model's
  double dt = 0;
  double alpha = 0;  // D dt / dx², at most 1/4
  double pace = 0;
  double time = 0;  // at the first step
};

// The same for cells of any shape, with fibres, in layers `layer_pitch` cells apart. A step leaves 0 in all states of a
// listed cell that is not healthy. It reads every cell around a listed one, and ignores those behind a closed face.
template <class Real>
struct Volume {
  std::vector<Real*> states;
  Real* next_potential = nullptr;
  const Voxel* voxels = nullptr;
  std::span<const int> segments;  // each starts at a multiple of segment_cells, as the rows and arrays do
  int pitch = 0;
  int layer_pitch = 0;
  double across = 1;  // as a share of Step::alpha, which is along the fibres
  bool has_paced_cells = false;

  VolumePass<Real> pass(const Step& step) const {
    const double excess = step.alpha * (1 - across) / (2 * fibre_unit * fibre_unit);
    return {voxels,          segments.data(),
            step.time,       {Real(step.alpha * across), Real(excess)},
            Real(step.pace), static_cast<int>(segments.size()),
            pitch,           layer_pitch};
  }
};

constexpr Voxel voxel_with_fibre(std::uint8_t x, std::uint8_t y, std::uint8_t z) {
  return Voxel{x} << 8 | Voxel{y} << 16 | Voxel{z} << 24;
}

// For one thread at a time. On the GPU, work is queued on the calling thread's stream (cudaStreamPerThread).
class Stepper {
 public:
  virtual ~Stepper() = default;

  // Leaves the result in sheet.states, which may have been swapped, as a whole, with sheet.next. The result does not
  // depend on how the steps are split over calls.
  virtual void advance(Sheet<float>& sheet, const Step& step, int steps) = 0;
  virtual void advance(Sheet<double>& sheet, const Step& step, int steps) = 0;

  // Writes any variable of the model for every cell into `out`, which is laid out like a state; 0 in scar. It does not
  // use sheet.next. On the GPU, the first call for a variable compiles a small kernel.
  virtual void evaluate(const Sheet<float>& sheet, const Step& step, const Variable& variable, float* out) = 0;
  virtual void evaluate(const Sheet<double>& sheet, const Step& step, const Variable& variable, double* out) = 0;

  // The potential's array may have been swapped with next_potential.
  virtual void advance(Volume<float>& volume, const Step& step, int steps) = 0;
  virtual void advance(Volume<double>& volume, const Step& step, int steps) = 0;
  virtual void evaluate(const Volume<float>& volume, const Step& step, const Variable& variable, float* out) = 0;
  virtual void evaluate(const Volume<double>& volume, const Step& step, const Variable& variable, double* out) = 0;

  // How many steps of a sheet share one trip through memory. Multiples of it run fastest.
  virtual int steps_per_pass(int n, int bytes_per_value) const = 0;
};

// Both throw InputError if the model has no potential.
std::unique_ptr<Stepper> make_cpu_stepper(ModelPtr model, int threads);
// Its first step in each precision waits for NVRTC, unless compile_gpu_kernels has been called.
std::unique_ptr<Stepper> make_gpu_stepper(ModelPtr model);

// Empty if there is a GPU, and NVRTC to compile for it.
std::string gpu_unavailable_reason();
// Compiles a model's kernels into a cache that all threads share. Call it on a Worker, while the old model runs on.
// `bytes_per_value` is 4 or 8. Throws gpu::CompileError.
void compile_gpu_kernels(const Model& model, int bytes_per_value, bool for_volume = false);
// The CUDA text that is compiled. Any build can show it, with or without a GPU.
std::string generated_source(const Model& model, int bytes_per_value, bool for_volume = false);
// For each state, whether it takes Rush-Larsen steps.
std::vector<bool> find_gates(const Model& model);

}  // namespace rotor::cell
