#include "sim/gpu/nvrtc.hpp"

#include <fmt/format.h>

#include "rotor_build.hpp"

#if ROTOR_HAS_CUDA
#include <cuda_runtime_api.h>
#include <dlfcn.h>
#include <nvrtc.h>

#include <memory>

// The function of that name, from the library that was opened.
#define ROTOR_NVRTC(function) reinterpret_cast<decltype(&(function))>(dlsym(library().handle, #function))

namespace rotor::gpu {
namespace {

struct OpenedNvrtc {
  OpenedNvrtc() {
    constexpr int major = CUDART_VERSION / 1000, minor = CUDART_VERSION % 1000 / 10;
    // NVRTC asks for this by name and without our search path, so it must be in memory already.
    dlopen(fmt::format("libnvrtc-builtins.so.{}.{}", major, minor).c_str(), RTLD_LAZY);
    handle = dlopen(fmt::format("libnvrtc.so.{}", major).c_str(), RTLD_LAZY);
    if (handle == nullptr) failure = fmt::format("NVRTC, the CUDA Toolkit's compiler, is missing ({})", dlerror());
  }

  void* handle;
  std::string failure;
};

const OpenedNvrtc& library() {
  static const OpenedNvrtc opened;
  return opened;
}

struct DestroyProgram {
  void operator()(nvrtcProgram program) const { ROTOR_NVRTC(nvrtcDestroyProgram)(&program); }
};
using Program = std::unique_ptr<std::remove_pointer_t<nvrtcProgram>, DestroyProgram>;

Program compiled(const std::string& source, std::span<const EmbeddedFile> headers, const std::string& architecture,
                 std::span<const char* const> more_options) {
  if (library().handle == nullptr) throw CompileError(library().failure);
  std::vector<const char*> names, texts;
  for (const EmbeddedFile& header : headers) {
    names.push_back(std::to_address(header.path.begin()));
    texts.push_back(std::to_address(header.contents.begin()));
  }
  nvrtcProgram program = nullptr;
  nvrtcResult status = ROTOR_NVRTC(nvrtcCreateProgram)(&program, source.c_str(), "kernel.cu",
                                                       static_cast<int>(headers.size()), texts.data(), names.data());
  Program owner(program);
  const std::string target = "--gpu-architecture=" + architecture;
  std::vector options{target.c_str(), "--minimal", "--std=c++17", "--disable-warnings"};
  options.insert(options.end(), more_options.begin(), more_options.end());
  if (status == NVRTC_SUCCESS) status = ROTOR_NVRTC(nvrtcCompileProgram)(program, options.size(), options.data());
  if (status == NVRTC_SUCCESS) return owner;

  std::size_t size = 0;
  ROTOR_NVRTC(nvrtcGetProgramLogSize)(program, &size);
  std::string log(size, '\0');
  ROTOR_NVRTC(nvrtcGetProgramLog)(program, log.data());
  throw CompileError(fmt::format("{}: {}", ROTOR_NVRTC(nvrtcGetErrorString)(status), log.c_str()));
}

}  // namespace

const std::string& nvrtc_unavailable_reason() { return library().failure; }

MachineCode compile(const std::string& source, std::span<const EmbeddedFile> headers, int capability,
                    std::span<const char* const> more_options) {
  const Program program = compiled(source, headers, fmt::format("sm_{}", capability), more_options);
  std::size_t size = 0;
  ROTOR_NVRTC(nvrtcGetCUBINSize)(program.get(), &size);
  MachineCode code(size);
  ROTOR_NVRTC(nvrtcGetCUBIN)(program.get(), reinterpret_cast<char*>(code.data()));
  return code;
}

std::string compile_to_ptx(const std::string& source, std::span<const EmbeddedFile> headers, int capability,
                           std::span<const char* const> more_options) {
  const Program program = compiled(source, headers, fmt::format("compute_{}", capability), more_options);
  std::size_t size = 0;  // with a zero byte at the end
  ROTOR_NVRTC(nvrtcGetPTXSize)(program.get(), &size);
  std::string ptx(size, '\0');
  ROTOR_NVRTC(nvrtcGetPTX)(program.get(), ptx.data());
  ptx.pop_back();
  return ptx;
}

}  // namespace rotor::gpu
#else
namespace rotor::gpu {

const std::string& nvrtc_unavailable_reason() {
  static const std::string reason = "this build has no CUDA support";
  return reason;
}

MachineCode compile(const std::string& /*source*/, std::span<const EmbeddedFile> /*headers*/, int /*capability*/,
                    std::span<const char* const> /*more_options*/) {
  throw CompileError(nvrtc_unavailable_reason());
}

std::string compile_to_ptx(const std::string& /*source*/, std::span<const EmbeddedFile> /*headers*/, int /*capability*/,
                           std::span<const char* const> /*more_options*/) {
  throw CompileError(nvrtc_unavailable_reason());
}

}  // namespace rotor::gpu
#endif
