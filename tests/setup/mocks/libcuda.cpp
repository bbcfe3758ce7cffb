// Stands in for libcuda.so.1 of driver 535, which has no calls for green contexts. MOCK_CUDA_VERSION is the version
// that it reports, and MOCK_INIT the status that it starts with.
#include <dlfcn.h>

#include <cstdlib>
#include <string_view>

namespace {

int setting(const char* name) {
  const char* const text = std::getenv(name);
  return text == nullptr ? 0 : static_cast<int>(std::strtol(text, nullptr, 10));
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

int cuInit(unsigned /*flags*/) { return setting("MOCK_INIT"); }

int cuDriverGetVersion(int* version) {
  *version = setting("MOCK_CUDA_VERSION");
  return 0;
}

// The runtime finds the others through this, and takes a driver from before CUDA 12 for none.
int cuGetProcAddress_v2(const char* name, void** address, int /*version*/, unsigned long /*flags*/, int* missing) {
  if (std::string_view(name) == "cuGetProcAddress") name = "cuGetProcAddress_v2";
  *address = setting("MOCK_CUDA_VERSION") < 12'000 ? nullptr : dlsym(dlopen("libcuda.so.1", RTLD_LAZY), name);
  if (missing != nullptr) *missing = *address == nullptr ? 1 : 0;
  return 0;
}

// What the dataflow module may link to. Add a call only if cudaTypedefs.h dates it 12.0 or earlier.
#define ROTOR_PRESENT(name) \
  int name() { return 0; }
ROTOR_PRESENT(cuCtxGetCurrent)
ROTOR_PRESENT(cuCtxGetDevice)
ROTOR_PRESENT(cuCtxGetId)
ROTOR_PRESENT(cuCtxPopCurrent_v2)
ROTOR_PRESENT(cuCtxPushCurrent_v2)
ROTOR_PRESENT(cuCtxSetCurrent)
ROTOR_PRESENT(cuDeviceGet)
ROTOR_PRESENT(cuGetErrorName)
ROTOR_PRESENT(cuGetErrorString)
ROTOR_PRESENT(cuMemAddressFree)
ROTOR_PRESENT(cuMemRelease)
ROTOR_PRESENT(cuMemUnmap)
ROTOR_PRESENT(cuStreamGetCtx)
}
// NOLINTEND(readability-identifier-naming)
