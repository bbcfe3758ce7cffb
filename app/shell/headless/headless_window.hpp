#pragma once

#include "app/shell/headless/egl_context.hpp"

namespace rotor::app {

// A window that no desktop shows. Its input comes from a browser, and its pictures go there.
class HeadlessWindow final : public Window {
 public:
  // With `fixed` it keeps this size.
  HeadlessWindow(WindowSize size, bool fixed);
  ~HeadlessWindow() override { stop_imgui(); }

  bool wait_for_events(double seconds) override;
  ImVec2 size() const override { return {static_cast<float>(size_.width), static_cast<float>(size_.height)}; }
  void resize(WindowSize size) override;
  bool headless() const override { return true; }
  bool minimised() const override { return true; }
  bool closing() const override { return closing_; }
  void close() override { closing_ = true; }

 private:
  void update_imgui() override;
  void swap_buffers() override {}

  EglContext context_;
  WindowSize size_;
  bool fixed_;
  bool closing_ = false;
  Stopwatch since_frame_;
};

}  // namespace rotor::app
