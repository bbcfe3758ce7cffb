// Compiled with --default-stream per-thread, so that a plain <<<grid, block>>> goes where Rotor's other work does.
// The emulator's PTX is made from this file too.
#include "sim/cardiac/kernels/assignment/version.hpp"
#include "sim/cardiac/kernels/block_shape.hpp"
#include "sim/cardiac/kernels/cuda/resources.hpp"

namespace rotor::cardiac {
namespace on_gpu {
#include "sim/cardiac/kernels/assignment/passes.inl"

class OnGpu {
 public:
  explicit OnGpu(Version version, const Setup& setup) : passes_(version, setup), copies_(setup.get(copy_option) != 0) {}

  template <class Real>
  void advance(Fields<Real>& f, const Scheme& scheme, int steps, Surface /*surface*/) {
    passes_.begin(f);
    while (steps > 0) {
      steps -= passes_.take(f, scheme, copies_ ? 1 : steps);
      if (copies_) copy_to_host(f.e, f.index(0, f.n) * sizeof(Real));
    }
    ROTOR_CUDA(cudaGetLastError());
  }

  template <class Real>
  KernelLayout layout(const Grid<Real>& grid) const {
    const std::array<const void*, 5> kernels{(void*)v1::solve_pde<Real>, (void*)v2::solve<Real>, (void*)v3::solve<Real>,
                                             (void*)v4::solve<Real>, (void*)v4t::solve<Real>};
    KernelLayout layout = copies_ ? passes_.layout(grid, 1) : passes_.layout(grid);
    const BlockShape block = passes_.block_for(grid.n);
    const int tile_bytes = passes_.version == Version::v4 ? int(layout.area_with_halo() * sizeof(Real)) : 0;
    layout.resources = resources_of(kernels[int(passes_.version)], block.width * block.height, tile_bytes);
    return layout;
  }

 private:
  // Into ordinary memory, as students' programs do. Nobody reads it, so a huge field goes in pieces to one place.
  void copy_to_host(const void* field, std::size_t bytes) {
    host_copy_.resize(std::min<std::size_t>(bytes, 512 << 20));
    for (std::size_t done = 0; done < bytes; done += host_copy_.size()) {
      gpu_backend().copy(host_copy_.data(), static_cast<const char*>(field) + done,
                         std::min(host_copy_.size(), bytes - done));
    }
  }

  Passes passes_;
  bool copies_;
  std::vector<char> host_copy_;
};

}  // namespace on_gpu

std::unique_ptr<Stepper> make_on_gpu(Version version, const Setup& setup) {
  return std::make_unique<StepperOf<on_gpu::OnGpu>>(version, setup);
}

}  // namespace rotor::cardiac
