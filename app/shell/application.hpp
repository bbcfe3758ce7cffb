#pragma once

#include <memory>

#include "app/lecture/lecture.hpp"
#include "app/serve/share_dialog.hpp"
#include "app/shell/desktop_dialog.hpp"
#include "app/shell/file_loader.hpp"
#include "app/shell/open_dialog.hpp"
#include "app/shell/panel.hpp"
#include "app/shell/window.hpp"

namespace rotor::app {

// The window with its panels: the frame loop, the bars above and below, and what all panels share.
class Application {
 public:
  using MakePanels = std::function<std::vector<std::unique_ptr<Panel>>(Services&)>;

  Application(std::unique_ptr<Window> window, const MakePanels& make_panels);

  // Shows the window in browsers from now on. Throws InputError if it cannot listen there.
  const serve::Addresses& share(const serve::ServerOptions& options);

  // Until the window is closed.
  void run();
  // One turn of run(): sleeps while there is nothing to do, and returns whether it drew a frame.
  bool turn();
  // Draws one frame, and copies it to `picture` if one is given.
  void frame(render::Image* picture = nullptr);
  // Sees every export through that was asked for, and returns the errors that came too late to be read on the screen.
  // The panels are gone after it.
  std::vector<std::string> finish();

  // Throws InputError.
  void show_panel(const std::string& name);
  // Starts to load it. A bad file becomes a notice, but a kind that no panel opens is an InputError.
  void open(const std::filesystem::path& file);
  // The same, but it draws frames until the file is read, and a bad one is an InputError too.
  void open_and_wait(const std::filesystem::path& file);
  bool loading() const { return loader_->busy(); }

  Panel& panel() { return *front_; }
  Services& services() { return services_; }
  Window& window() { return *window_; }
  lecture::Lecture& lecture() { return *lecture_; }
  const serve::Sharing* sharing() const { return sharing_.get(); }

 private:
  float ui_scale() const;
  void draw_frame(render::Image* picture);
  void exchange_with_browsers();
  void draw();
  void draw_blank();
  void set_blank(bool blank);
  void bring_to_front(Panel& panel);
  void set_presenting(bool presenting);
  void resize_ui(double change);
  void save_screen_exports();
  void save_changed_settings();
  void count_frame();
  // Turns what the action throws into a notice.
  void guarded(const std::function<void()>& action);

  // In application_files.cpp.
  std::vector<std::string> extensions() const;
  void open_waiting_files();
  void show_loaded_file();
  void draw_open_dialog();

  // In application_keys.cpp.
  void handle_keys();
  std::vector<Shortcut> shortcuts();
  std::vector<Shortcut> panel_shortcuts();

  // In application_bars.cpp.
  void draw_bars(ui::Rect& rest);
  void draw_top_bar(ui::Rect bar);
  void draw_status_line(ui::Rect line);

  std::unique_ptr<Window> window_;
  Services services_;
  Settings saved_settings_;
  std::vector<std::unique_ptr<Panel>> panels_;
  Panel* front_ = nullptr;
  std::optional<FileLoader> loader_{services_.notices};  // after the panels, which it uses
  std::optional<lecture::Lecture> lecture_;
  std::unique_ptr<serve::Sharing> sharing_;
  serve::ShareDialog share_dialog_;
  OpenDialog open_dialog_;
  DesktopDialog desktop_dialog_;
  bool help_open_ = false;
  bool is_blank_ = false;
  bool is_unseen_ = false;  // on the desktop and in any browser
  Stopwatch since_event_;
  Stopwatch since_count_;
  int frames_counted_ = 0;
};

}  // namespace rotor::app
