#pragma once

#include <imgui.h>

#include <filesystem>
#include <vector>

#include "app/shell/keyboard.hpp"

namespace rotor::app {

struct WindowSize {
  int width;
  int height;

  bool operator==(const WindowSize&) const = default;
};

// What the program draws on, with its OpenGL 3.3, ImGui and ImPlot contexts. There can be one at a time.
class Window {
 public:
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  virtual ~Window() = default;

  // Ends a wait_for_events from any thread.
  static void wake();
  // Returns whether something happened before the time ran out.
  virtual bool wait_for_events(double seconds) = 0;
  void drop(std::filesystem::path file) { dropped_.push_back(std::move(file)); }
  std::vector<std::filesystem::path> take_dropped_files();
  Keyboard& keyboard() { return keyboard_; }

  void begin_frame();
  void render();
  // Shows what was rendered, at no more than the screen's rate even where the driver does not wait for it.
  void present();

  virtual ImVec2 size() const = 0;
  virtual void resize(WindowSize size) = 0;
  // How much larger than usual the desktop asks text to be, beyond what the framebuffer already adds.
  virtual float display_scale() const { return 1; }
  // Whether it can be seen only in a browser.
  virtual bool headless() const = 0;
  virtual bool minimised() const = 0;
  virtual bool closing() const = 0;
  virtual void close() = 0;
  virtual void set_full_screen(bool /*full*/) {}

 protected:
  explicit Window(void (*wake_up)());

  // Both need the OpenGL context.
  void start_imgui(int refresh_rate);
  void stop_imgui();

 private:
  // Gives ImGui the input, the size and the time.
  virtual void update_imgui() = 0;
  virtual void swap_buffers() = 0;

  Keyboard keyboard_;
  std::vector<std::filesystem::path> dropped_;
  double frame_seconds_ = 0;
  double next_frame_ = 0;
  Stopwatch clock_;
};

}  // namespace rotor::app
