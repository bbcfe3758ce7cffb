#include "sim/cardiac/kernels/cuda/resources.hpp"
#include "sim/check/gpu/cuda/gpu_steps.hpp"

namespace rotor::check {
namespace {
#include "sim/cardiac/kernels/mirror_edges.cuh"

constexpr int e_prev = static_cast<int>(Quantity::e_prev), r = static_cast<int>(Quantity::r);

dim3 dim3_of(emulator::Dim3 size) { return dim3(size.x, size.y, size.z); }

}  // namespace

GpuArrays::GpuArrays(int n, cardiac::Precision precision) : n_(n), precision_(precision) {
  const auto side = static_cast<std::size_t>(n) + 2;
  for (cardiac::Memory& array : arrays_) array = {cardiac::gpu_backend(), side * side * bytes_of(precision)};
}

void GpuArrays::upload(const Arrays& from) {
  for (int i = 0; i < std::ssize(arrays_); ++i)
    cardiac::gpu_backend().copy(pointer(i), from.bytes(Quantity(i)).data(), arrays_[i].size());
}

void GpuArrays::download(const Arrays& to) const {
  for (const int i : {e_prev, r})
    cardiac::gpu_backend().copy(to.bytes(Quantity(i)).data(), pointer(i), arrays_[i].size());
}

void GpuArrays::copy_cells(const cardiac::Tissue& tissue, bool into_tissue) const {
  with_real(precision_, [&]<class Real>(Real) {
    const cardiac::Grid<Real> grid = tissue.grid<Real>();
    for (const int i : {e_prev, r}) {
      std::pair<Real*, std::size_t> to{arrays_[i].as<Real>() + n_ + 3, n_ + 2},
          from{i == r ? grid.r : grid.e, grid.pitch};
      if (into_tissue) std::swap(to, from);
      ROTOR_CUDA(cudaMemcpy2DAsync(to.first, to.second * sizeof(Real), from.first, from.second * sizeof(Real),
                                   n_ * sizeof(Real), n_, cudaMemcpyDeviceToDevice, cudaStreamPerThread));
    }
  });
}

void GpuArrays::load(const cardiac::Tissue& tissue) { copy_cells(tissue, false); }
void GpuArrays::store_in(const cardiac::Tissue& tissue) const { copy_cells(tissue, true); }

void GpuArrays::mirror_edges() {
  constexpr int threads = 256;
  const int blocks = cardiac::divide_up(n_, threads);
  if (precision_ == cardiac::Precision::f32) {
    check::mirror_edges<<<blocks, threads, 0, cudaStreamPerThread>>>(arrays_[e_prev].as<float>(), n_, n_ + 2);
  } else {
    check::mirror_edges<<<blocks, threads, 0, cudaStreamPerThread>>>(arrays_[e_prev].as<double>(), n_, n_ + 2);
  }
  ROTOR_CUDA(cudaGetLastError());
}

void LoadedProgram::Unload::operator()(cudaLibrary_t library) const {
  cudaDeviceSynchronize();  // its launches may still be queued
  cudaLibraryUnload(library);
}

LoadedProgram::LoadedProgram(const std::vector<std::uint8_t>& code) {
  cudaLibrary_t library = nullptr;
  ROTOR_CUDA(cudaLibraryLoadData(&library, code.data(), nullptr, nullptr, 0, nullptr, nullptr, 0));
  library_.reset(library);
}

const void* LoadedProgram::kernel_for(const Call& call) const {
  cudaKernel_t kernel = nullptr;
  ROTOR_CUDA(cudaLibraryGetKernel(&kernel, library_.get(), call.symbol.c_str()));
  constexpr int granted_unasked = 48 << 10;
  if (call.shape.shared_bytes > granted_unasked)
    ROTOR_CUDA(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, call.shape.shared_bytes));
  return kernel;
}

void LoadedProgram::take_steps(const StepPlan& plan, GpuArrays& arrays, int steps) const {
  std::array<void*, 3> pointers{};
  std::vector<std::pair<const void*, std::vector<void*>>> launches;
  for (const Call& call : plan.calls) {
    std::vector<void*>& parameters = launches.emplace_back(kernel_for(call), std::vector<void*>()).second;
    for (const Argument& argument : call.arguments) {
      void* const value = const_cast<std::uint8_t*>(argument.bytes.data());
      if (argument.variable.empty()) {
        parameters.push_back(argument.array >= 0 ? static_cast<void*>(&pointers.at(argument.array)) : value);
        continue;
      }
      void* variable = nullptr;
      ROTOR_CUDA(cudaLibraryGetGlobal(&variable, nullptr, library_.get(), argument.variable.c_str()));
      ROTOR_CUDA(cudaMemcpyAsync(variable, value, argument.bytes.size(), cudaMemcpyHostToDevice, cudaStreamPerThread));
    }
  }
  for (int step = 0; step < steps; ++step, arrays.swap()) {
    if (plan.mirrors_always || (plan.mirrors_once && step == 0)) arrays.mirror_edges();
    pointers = {arrays.pointer(0), arrays.pointer(1), arrays.pointer(2)};
    for (std::size_t i = 0; i < launches.size(); ++i) {
      const emulator::LaunchShape& shape = plan.calls[i].shape;
      ROTOR_CUDA(cudaLaunchKernel(launches[i].first, dim3_of(shape.grid), dim3_of(shape.block),
                                  launches[i].second.data(), shape.shared_bytes, cudaStreamPerThread));
    }
  }
}

cardiac::KernelLayout::Resources LoadedProgram::resources(const Call& call) const {
  return cardiac::resources_of(kernel_for(call), static_cast<int>(call.shape.block.count()), call.shape.shared_bytes);
}

}  // namespace rotor::check
