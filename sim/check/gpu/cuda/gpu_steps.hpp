#pragma once

#include "sim/check/run/arrays.hpp"
#include "sim/check/run/step_plan.hpp"

struct CUlib_st;

// This header needs no CUDA Toolkit, but what it declares exists only in a build with one.
namespace rotor::check {

// E, E_prev and R on the GPU, laid out as Arrays are.
class GpuArrays {
 public:
  GpuArrays(int n, cardiac::Precision precision);

  int n() const { return n_; }
  void* pointer(int array) const { return arrays_.at(array).as<void>(); }
  void swap() { std::swap(arrays_[0], arrays_[1]); }
  void upload(const Arrays& from);
  void download(const Arrays& to) const;
  // These are queued. The tissue is on the GPU, in the same precision.
  void load(const cardiac::Tissue& tissue);
  void store_in(const cardiac::Tissue& tissue) const;
  void mirror_edges();

 private:
  void copy_cells(const cardiac::Tissue& tissue, bool into_tissue) const;

  int n_;
  cardiac::Precision precision_;
  std::array<cardiac::Memory, 3> arrays_;
};

// A user's machine code, loaded into this process.
class LoadedProgram {
 public:
  explicit LoadedProgram(const std::vector<std::uint8_t>& code);

  // Queues them as the user's host code would, one launch after another.
  void take_steps(const StepPlan& plan, GpuArrays& arrays, int steps) const;
  cardiac::KernelLayout::Resources resources(const Call& call) const;

 private:
  struct Unload {
    void operator()(CUlib_st* library) const;
  };
  const void* kernel_for(const Call& call) const;

  std::unique_ptr<CUlib_st, Unload> library_;
};

}  // namespace rotor::check
