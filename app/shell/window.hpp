#pragma once

#include <imgui.h>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "app/shell/keyboard.hpp"

struct GLFWwindow;

namespace rotor::app {

struct WindowSize {
  int width;
  int height;
};

// The desktop window with its OpenGL 3.3, ImGui and ImPlot contexts. There can be one at a time.
class Window {
 public:
  // With no size it fills the screen. Throws, in one line, if there is no display.
  explicit Window(std::optional<WindowSize> size, bool visible = true);
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window();

  // Ends a wait_for_events from any thread.
  static void wake();
  // Returns whether something happened before the time ran out.
  bool wait_for_events(double seconds);
  std::vector<std::filesystem::path> take_dropped_files();
  Keyboard& keyboard() { return keyboard_; }

  void begin_frame();
  void render();
  // Shows what was rendered, at no more than the screen's rate even where the driver does not wait for it.
  void present();

  ImVec2 size() const;
  // How much larger than usual the desktop asks text to be, beyond what the framebuffer already adds.
  float display_scale() const;
  bool minimised() const;
  bool closing() const;
  void close();
  void set_full_screen(bool full);
  GLFWwindow* handle() const { return window_; }

 private:
  void listen();

  GLFWwindow* window_ = nullptr;
  Keyboard keyboard_;
  std::vector<std::filesystem::path> dropped_;
  struct Placement {
    int x, y, width, height;
  } windowed_{};
  double frame_seconds_ = 0;
  double next_frame_ = 0;
};

}  // namespace rotor::app
