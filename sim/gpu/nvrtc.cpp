#include "sim/gpu/nvrtc.hpp"

#include <fmt/format.h>

#include "rotor_build.hpp"

#if ROTOR_HAS_CUDA
#include <cuda_runtime_api.h>
#include <dlfcn.h>
#include <nvrtc.h>

#include <array>
#include <memory>

// The function of that name, from the library that was opened.
#define ROTOR_NVRTC(function) reinterpret_cast<decltype(&(function))>(dlsym(library().handle, #function))

namespace rotor::gpu {
namespace {

struct Library {
  Library() {
    constexpr int major = CUDART_VERSION / 1000, minor = CUDART_VERSION % 1000 / 10;
    // NVRTC asks for this by name and without our search path, so it must be in memory already.
    dlopen(fmt::format("libnvrtc-builtins.so.{}.{}", major, minor).c_str(), RTLD_LAZY);
    handle = dlopen(fmt::format("libnvrtc.so.{}", major).c_str(), RTLD_LAZY);
    if (handle == nullptr) failure = fmt::format("NVRTC, the CUDA Toolkit's compiler, is missing ({})", dlerror());
  }

  void* handle;
  std::string failure;
};

const Library& library() {
  static const Library opened;
  return opened;
}

}  // namespace

const std::string& nvrtc_unavailable_reason() { return library().failure; }

MachineCode compile(const std::string& source, std::span<const EmbeddedFile> headers, int capability) {
  if (library().handle == nullptr) throw CompileError(library().failure);
  std::vector<const char*> names, texts;
  for (const EmbeddedFile& header : headers) {
    names.push_back(std::to_address(header.path.begin()));
    texts.push_back(std::to_address(header.contents.begin()));
  }
  nvrtcProgram program = nullptr;
  nvrtcResult status = ROTOR_NVRTC(nvrtcCreateProgram)(&program, source.c_str(), "kernel.cu",
                                                       static_cast<int>(headers.size()), texts.data(), names.data());
  const std::unique_ptr<nvrtcProgram, nvrtcResult (*)(nvrtcProgram*)> owner(&program, ROTOR_NVRTC(nvrtcDestroyProgram));
  const std::string architecture = fmt::format("--gpu-architecture=sm_{}", capability);
  const std::array options{architecture.c_str(), "--minimal", "--std=c++17", "--disable-warnings"};
  if (status == NVRTC_SUCCESS) status = ROTOR_NVRTC(nvrtcCompileProgram)(program, options.size(), options.data());

  std::size_t size = 0;
  if (status != NVRTC_SUCCESS) {
    ROTOR_NVRTC(nvrtcGetProgramLogSize)(program, &size);
    std::string log(size, '\0');
    ROTOR_NVRTC(nvrtcGetProgramLog)(program, log.data());
    throw CompileError(fmt::format("{}: {}", ROTOR_NVRTC(nvrtcGetErrorString)(status), log.c_str()));
  }
  ROTOR_NVRTC(nvrtcGetCUBINSize)(program, &size);
  MachineCode code(size);
  ROTOR_NVRTC(nvrtcGetCUBIN)(program, reinterpret_cast<char*>(code.data()));
  return code;
}

}  // namespace rotor::gpu
#else
namespace rotor::gpu {

const std::string& nvrtc_unavailable_reason() {
  static const std::string reason = "this build has no CUDA support";
  return reason;
}

MachineCode compile(const std::string& /*source*/, std::span<const EmbeddedFile> /*headers*/, int /*capability*/) {
  throw CompileError(nvrtc_unavailable_reason());
}

}  // namespace rotor::gpu
#endif
