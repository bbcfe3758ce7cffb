#pragma once

#include <memory>

#include "app/shell/open_dialog.hpp"
#include "app/shell/panel.hpp"
#include "app/shell/window.hpp"

namespace rotor::app {

// The window with its panels: the frame loop, the bars above and below, and what all panels share.
class Application {
 public:
  using MakePanels = std::function<std::vector<std::unique_ptr<Panel>>(Services&)>;

  Application(std::optional<WindowSize> size, const MakePanels& make_panels);

  // Until the window is closed.
  void run();
  // One turn of run(): sleeps while there is nothing to do, and returns whether it drew a frame.
  bool turn();
  // Draws one frame, and copies it to `picture` if one is given.
  void frame(render::Image* picture = nullptr);

  // Both throw InputError.
  void show_panel(const std::string& name);
  void open(const std::filesystem::path& file);

  Panel& panel() { return *front_; }
  Services& services() { return services_; }
  Window& window() { return window_; }

 private:
  float ui_scale() const;
  void draw();
  void draw_top_bar(ui::Rect bar);
  void draw_status_line(ui::Rect line);
  std::vector<Shortcut> shortcuts();
  void bring_to_front(Panel& panel);
  void set_presenting(bool presenting);
  void resize_ui(double change);
  void save_screen_exports();
  void save_changed_settings();
  void count_frame();
  // Turns what the action throws into a notice.
  void guarded(const std::function<void()>& action);

  Window window_;
  Services services_;
  Settings saved_settings_;
  std::vector<std::unique_ptr<Panel>> panels_;
  Panel* front_ = nullptr;
  OpenDialog open_dialog_;
  bool help_open_ = false;
  bool minimised_ = false;
  Stopwatch since_event_;
  Stopwatch since_count_;
  int frames_counted_ = 0;
};

}  // namespace rotor::app
