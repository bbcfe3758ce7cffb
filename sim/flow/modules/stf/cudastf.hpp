#pragma once

#include <cuda/experimental/__stf/utility/cuda_safe_call.cuh>
#include <stdexcept>
#include <string>
#include <utility>

// CUDASTF, changed in one way. It aborts the program when a CUDA call fails, even in a destructor, where nothing may
// be thrown. Here it notes the failure and goes on, and throw_if_failed reports it.
namespace rotor::flow {

inline thread_local std::string first_failure;

template <class Status>
void note_failure(Status status, const cuda::std::source_location& where) {
  if (status == 0 || !first_failure.empty()) return;
  first_failure = cuda::experimental::stf::cuda_exception(status, where).what();
}

inline void throw_if_failed() {
  if (first_failure.empty()) return;
  cudaGetLastError();
  throw std::runtime_error("CUDASTF failed: " + std::exchange(first_failure, ""));
}

}  // namespace rotor::flow

namespace cuda::experimental::stf {

template <>
inline void cuda_safe_call(const cudaError_t status, const ::cuda::std::source_location where) {
  rotor::flow::note_failure(status, where);
}

template <>
inline void cuda_safe_call(const CUresult status, const ::cuda::std::source_location where) {
  rotor::flow::note_failure(status, where);
}

}  // namespace cuda::experimental::stf

#include <cuda/experimental/__stf/places/exec/green_context.cuh>
#include <cuda/experimental/__stf/stream/stream_ctx.cuh>

static_assert(CCCL_VERSION == 3'002'000, "CUDASTF's interface changes from release to release");

namespace rotor::flow {
namespace stf = cuda::experimental::stf;
}
