#pragma once

#include <optional>

#include "app/shell/window.hpp"

struct GLFWwindow;

namespace rotor::app {

class DesktopWindow final : public Window {
 public:
  // With no size it fills the screen. Throws, in one line, if there is no display.
  explicit DesktopWindow(std::optional<WindowSize> size, bool visible = true);
  ~DesktopWindow() override;

  bool wait_for_events(double seconds) override;
  ImVec2 size() const override;
  void resize(WindowSize size) override;
  float display_scale() const override;
  bool headless() const override { return false; }
  bool minimised() const override;
  bool closing() const override;
  void close() override;
  void set_full_screen(bool full) override;

 private:
  void listen();
  void update_imgui() override;
  void swap_buffers() override;

  GLFWwindow* window_ = nullptr;
  struct Placement {
    int x, y, width, height;
  } windowed_{};
};

}  // namespace rotor::app
