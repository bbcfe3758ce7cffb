#pragma once

#include <memory>

#include "sim/gpu/check.hpp"

namespace rotor::gpu {

// A stream that never waits for the default one, so panels do not hold each other up.
class Stream {
 public:
  Stream() {
    cudaStream_t stream = nullptr;
    ROTOR_CUDA(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    handle_.reset(stream);
  }

  operator cudaStream_t() const { return handle_.get(); }
  void wait() const { ROTOR_CUDA(cudaStreamSynchronize(handle_.get())); }

 private:
  struct Destroy {
    void operator()(cudaStream_t stream) const { cudaStreamDestroy(stream); }
  };
  std::unique_ptr<CUstream_st, Destroy> handle_;
};

class Event {
 public:
  Event() {
    cudaEvent_t event = nullptr;
    ROTOR_CUDA(cudaEventCreate(&event));
    handle_.reset(event);
  }

  void record(cudaStream_t stream) { ROTOR_CUDA(cudaEventRecord(handle_.get(), stream)); }
  void wait() const { ROTOR_CUDA(cudaEventSynchronize(handle_.get())); }

  bool reached() const {
    const cudaError_t status = cudaEventQuery(handle_.get());
    if (status != cudaErrorNotReady) ROTOR_CUDA(status);
    return status == cudaSuccess;
  }

  double seconds_since(const Event& start) const {
    float milliseconds = 0;
    ROTOR_CUDA(cudaEventElapsedTime(&milliseconds, start.handle_.get(), handle_.get()));
    return milliseconds * 1e-3;
  }

 private:
  struct Destroy {
    void operator()(cudaEvent_t event) const { cudaEventDestroy(event); }
  };
  std::unique_ptr<CUevent_st, Destroy> handle_;
};

}  // namespace rotor::gpu
