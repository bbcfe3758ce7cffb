#pragma once

#include "app/shell/window.hpp"

namespace rotor::app {

// An OpenGL 3.3 context with no display, whose framebuffer lies in memory. It is on CUDA's card if that can be, so that
// interop works, and otherwise on any device, Mesa's software included.
class EglContext {
 public:
  // Throws, in one line, if there is none to be had.
  explicit EglContext(WindowSize size);
  EglContext(const EglContext&) = delete;
  EglContext& operator=(const EglContext&) = delete;
  ~EglContext();

  // Returns false, and keeps the old framebuffer, if the new one cannot be made.
  bool resize(WindowSize size);

 private:
  bool start_on(void* device, WindowSize size);

  void *display_ = nullptr, *config_ = nullptr, *context_ = nullptr, *surface_ = nullptr;
};

}  // namespace rotor::app
