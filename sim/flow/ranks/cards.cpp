#include "sim/flow/ranks/cards.hpp"

#include "rotor_build.hpp"

#if ROTOR_HAS_CUDA
#include "sim/gpu/check.hpp"
#endif

namespace rotor::flow {

#if ROTOR_HAS_CUDA
void use_card(int number) {
  int count = 0;
  ROTOR_CUDA(cudaGetDeviceCount(&count));
  ROTOR_CUDA(cudaSetDevice(number % count));
}

CUstream_st* own_stream() { return cudaStreamPerThread; }
#else
void use_card(int /*number*/) {}

CUstream_st* own_stream() { return nullptr; }
#endif

}  // namespace rotor::flow
