// The linker puts these in place of the few calls by which Rotor learns of its GPU, so that a program sees a card.
// MOCK_CAPABILITY is the card's, MOCK_LAUNCH the status of a launch, and MOCK_MISSING a library that is not installed.
#include <cuda_runtime_api.h>

#include <cstdlib>
#include <string>

#include "sim/gpu/probe.hpp"

namespace {

std::string setting(const char* name, const char* otherwise) {
  const char* const text = std::getenv(name);
  return text == nullptr ? otherwise : text;
}

}  // namespace

cudaError_t rotor::gpu::try_a_kernel() { return static_cast<cudaError_t>(std::stoi(setting("MOCK_LAUNCH", "0"))); }

#if CUDART_VERSION < 13'000
cudaError_t get_properties(cudaDeviceProp* properties, int gpu) asm("__wrap_cudaGetDeviceProperties_v2");
#else
cudaError_t get_properties(cudaDeviceProp* properties, int gpu) asm("__wrap_cudaGetDeviceProperties");
#endif
cudaError_t get_attribute(int* value, cudaDeviceAttr which, int gpu) asm("__wrap_cudaDeviceGetAttribute");
cudaError_t get_count(int* count) asm("__wrap_cudaGetDeviceCount");
cudaError_t get_memory(std::size_t* free, std::size_t* total) asm("__wrap_cudaMemGetInfo");
void* open_library(const char* file, int flags) asm("__wrap_dlopen");
void* really_open_library(const char* file, int flags) asm("__real_dlopen");

cudaError_t get_properties(cudaDeviceProp* properties, int /*gpu*/) {
  const int capability = std::stoi(setting("MOCK_CAPABILITY", "80"));
  *properties = {.name = "Mock card", .major = capability / 10, .minor = capability % 10};
  return cudaSuccess;
}

cudaError_t get_attribute(int* value, cudaDeviceAttr which, int /*gpu*/) {
  *value = which == cudaDevAttrMultiProcessorCount ? 108 : 1;
  return cudaSuccess;
}

cudaError_t get_count(int* count) {
  *count = 1;
  return cudaSuccess;
}

cudaError_t get_memory(std::size_t* free, std::size_t* total) {
  *free = *total = std::size_t{40} << 30;
  return cudaSuccess;
}

void* open_library(const char* file, int flags) {
  const bool missing = file != nullptr && std::string(file).starts_with(setting("MOCK_MISSING", "no such name"));
  return really_open_library(missing ? "libnot-installed.so" : file, flags);
}
