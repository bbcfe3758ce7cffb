#include "app/shell/headless/egl_context.hpp"

#define EGL_EGLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <algorithm>
#include <array>
#include <utility>

#include "support/shared_library.hpp"

// Calls a function of EGL, which is not linked, so that Rotor starts where it is missing.
#define ROTOR_EGL(name) reinterpret_cast<decltype(&(name))>(egl_function(#name))

namespace rotor::app {
namespace {

[[noreturn]] void fail_without_egl(const std::string& cause) {
  throw std::runtime_error(
      "cannot draw without a display: it needs EGL with OpenGL 3.3, from the card's driver or from Mesa (on Debian or "
      "Ubuntu, the packages libegl1, libegl-mesa0 and libgl1-mesa-dri): " +
      cause);
}

auto egl_function(const char* name) {
  static const SharedLibrary library("libEGL.so.1");
  if (library.handle == nullptr) fail_without_egl(library.failure);
  const auto function = library.find<decltype(eglGetProcAddress)>("eglGetProcAddress")(name);
  if (function == nullptr) fail_without_egl(std::string("there is no ") + name);
  return function;
}

bool is_cudas_card(EGLDeviceEXT device) {
  EGLAttrib number = -1;
  return ROTOR_EGL(eglQueryDeviceAttribEXT)(device, EGL_CUDA_DEVICE_NV, &number) == EGL_TRUE && number == 0;
}

}  // namespace

EglContext::EglContext(WindowSize size) {
  std::vector<EGLDeviceEXT> devices(32);
  EGLint count = 0;
  ROTOR_EGL(eglQueryDevicesEXT)(static_cast<EGLint>(devices.size()), devices.data(), &count);
  devices.resize(count);
  std::ranges::stable_partition(devices, is_cudas_card);
  // A job on a cluster sees cards that it may not use.
  for (EGLDeviceEXT device : devices) {
    if (start_on(device, size)) return;
  }
  fail_without_egl(count == 0 ? "it finds no device" : "none of its devices gives a context");
}

bool EglContext::start_on(void* device, WindowSize size) {
  // clang-format off
  constexpr std::array<EGLint, 11> framebuffer{EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT,
                                               EGL_RED_SIZE, 8, EGL_GREEN_SIZE, 8, EGL_BLUE_SIZE, 8, EGL_NONE};
  constexpr std::array<EGLint, 7> version{EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3,
                                          EGL_CONTEXT_OPENGL_PROFILE_MASK, EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT, EGL_NONE};
  // clang-format on
  display_ = ROTOR_EGL(eglGetPlatformDisplayEXT)(EGL_PLATFORM_DEVICE_EXT, device, nullptr);
  if (ROTOR_EGL(eglInitialize)(display_, nullptr, nullptr) == EGL_FALSE) return false;
  ROTOR_EGL(eglBindAPI)(EGL_OPENGL_API);
  EGLint configs = 0;
  ROTOR_EGL(eglChooseConfig)(display_, framebuffer.data(), &config_, 1, &configs);
  context_ = configs > 0 ? ROTOR_EGL(eglCreateContext)(display_, config_, nullptr, version.data()) : nullptr;
  if (context_ != nullptr && resize(size)) return true;
  ROTOR_EGL(eglTerminate)(display_);
  return false;
}

// NOLINTNEXTLINE(bugprone-exception-escape): the constructor has shown that EGL is there
EglContext::~EglContext() {
  ROTOR_EGL(eglMakeCurrent)(display_, nullptr, nullptr, nullptr);
  ROTOR_EGL(eglTerminate)(display_);
}

bool EglContext::resize(WindowSize size) {
  const std::array<EGLint, 5> sides{EGL_WIDTH, size.width, EGL_HEIGHT, size.height, EGL_NONE};
  EGLSurface other = ROTOR_EGL(eglCreatePbufferSurface)(display_, config_, sides.data());
  const bool made = other != nullptr && ROTOR_EGL(eglMakeCurrent)(display_, other, other, context_) == EGL_TRUE;
  if (made) std::swap(surface_, other);
  if (other != nullptr) ROTOR_EGL(eglDestroySurface)(display_, other);
  return made;
}

}  // namespace rotor::app
