#include "render/shared_texture.hpp"

#include <cstdlib>
#include <stdexcept>

#include "rotor_build.hpp"

#if ROTOR_HAS_CUDA
#include <cuda_gl_interop.h>
#endif

namespace rotor::render {

#if ROTOR_HAS_CUDA
namespace {

void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  cudaGetLastError();
  throw std::runtime_error(cudaGetErrorString(status));
}

}  // namespace

struct SharedTexture::Handles {
  cudaGraphicsResource_t resource = nullptr;
  cudaArray_t array = nullptr;
  cudaSurfaceObject_t surface = 0;
  bool lent = false;
};

SharedTexture::SharedTexture(const Texture& texture) : handles_(std::make_unique<Handles>()) {
  check(cudaGraphicsGLRegisterImage(&handles_->resource, texture.id(), texture.target(),
                                    cudaGraphicsRegisterFlagsSurfaceLoadStore));
}

SharedTexture::~SharedTexture() {
  if (handles_->surface != 0) cudaDestroySurfaceObject(handles_->surface);
  if (handles_->lent) cudaGraphicsUnmapResources(1, &handles_->resource, cudaStreamPerThread);
  cudaGraphicsUnregisterResource(handles_->resource);
}

unsigned long long SharedTexture::lend() {
  Handles& handles = *handles_;
  check(cudaGraphicsMapResources(1, &handles.resource, cudaStreamPerThread));
  handles.lent = true;
  cudaResourceDesc description{cudaResourceTypeArray};
  check(cudaGraphicsSubResourceGetMappedArray(&description.res.array.array, handles.resource, 0, 0));
  if (description.res.array.array != handles.array) {
    if (handles.surface != 0) cudaDestroySurfaceObject(std::exchange(handles.surface, 0));
    check(cudaCreateSurfaceObject(&handles.surface, &description));
    handles.array = description.res.array.array;
  }
  // The borrower works in another stream, which knows nothing of OpenGL's last reads.
  check(cudaStreamSynchronize(cudaStreamPerThread));
  return handles.surface;
}

void SharedTexture::reclaim() {
  if (std::exchange(handles_->lent, false))
    check(cudaGraphicsUnmapResources(1, &handles_->resource, cudaStreamPerThread));
}
#else
struct SharedTexture::Handles {};

SharedTexture::SharedTexture(const Texture& /*texture*/) { throw std::runtime_error("this build has no CUDA support"); }
SharedTexture::~SharedTexture() = default;
unsigned long long SharedTexture::lend() { return 0; }
void SharedTexture::reclaim() {}
#endif

std::string SharedTexture::unavailable_reason() {
  if (std::getenv("ROTOR_NO_INTEROP") != nullptr) return "ROTOR_NO_INTEROP is set";
  const std::string vendor = reinterpret_cast<const char*>(glGetString(GL_VENDOR));
  if (!vendor.starts_with("NVIDIA")) return "the window is not drawn by the NVIDIA card";
  try {
    const Texture texture(4, 4, Texture::Format::float_pair);
    SharedTexture(texture).lend();
    return {};
  } catch (const std::runtime_error& error) {
    return error.what();
  }
}

}  // namespace rotor::render
