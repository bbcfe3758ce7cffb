#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "app/lecture/controls.hpp"
#include "app/shell/chart_export.hpp"
#include "app/shell/exports.hpp"
#include "app/shell/prompt.hpp"
#include "app/ui/widget_rects.hpp"

namespace rotor::check {
struct Result;
}

namespace rotor::app {

// What the shell offers to panels. For the window's thread, apart from notices.
struct Services {
  Settings settings;
  Notices notices;
  Exports exports{settings, notices};
  bool presenting = false;  // full screen: draw what the class should see, and no controls
  double frames_a_second = 0;
  bool has_caption = false;  // of a lecture, which takes the place of a panel's own
  bool wants_open_dialog = false;
  std::vector<std::filesystem::path> files_to_open;
  std::optional<Prompt> prompt;
  ChartExport charts;
  std::shared_ptr<const check::Result> users_version;  // the one that is chosen of the open .cu file, if there is one

  // Parts of the screen to save as PNGs when this frame has been drawn. Names have no extension.
  struct ScreenExport {
    ui::Rect area;
    std::string name;
  };
  std::vector<ScreenExport> screen_exports;
  bool frame_is_read = false;  // whole, as for --screenshot

  bool frame_is_saved() const { return frame_is_read || is_exported(); }
  bool is_exported() const { return !screen_exports.empty() || charts.is_saving_frame(); }
};

struct Shortcut {
  ImGuiKeyChord key;
  std::string key_name;  // empty keeps it out of the help, where another entry covers it
  std::string meaning;
  std::function<void()> action;  // none for a line of help alone
  bool repeats = false;
};

class Panel {
 public:
  virtual ~Panel() = default;

  virtual std::string name() const = 0;   // for --panel
  virtual std::string title() const = 0;  // on its tab

  virtual std::vector<std::string> extensions() const = 0;  // ".toml"
  // Throws InputError, and changes nothing, if the file is bad.
  virtual void open(const std::filesystem::path& file) = 0;

  // Called for each frame while it is in front. What it throws becomes a notice.
  virtual void draw(ui::Rect area) = 0;
  // Whether it needs frames though the user does nothing. Other threads can ask for one with Window::wake().
  virtual bool animating() const = 0;
  // Called a few times a second while no frames are drawn. Returning true asks for one.
  virtual bool poll() { return false; }
  // Behind another panel or minimised, it should use no processor time.
  virtual void set_visible(bool visible) = 0;

  virtual std::vector<Shortcut> shortcuts() = 0;
  // These work from any panel, and bring this one to the front first. Their actions learn whether it was there already.
  struct GlobalShortcut {
    ImGuiKeyChord key;
    std::string key_name;
    std::string meaning;
    std::function<void(bool was_in_front)> action;
  };
  virtual std::vector<GlobalShortcut> global_shortcuts() { return {}; }
  // What the cues of a lecture can set.
  virtual lecture::Controls cue_controls() { return {}; }

  virtual std::string status() const = 0;
  // What --frames prints at the end.
  virtual std::string summary() const { return status(); }
  virtual render::ImageNotes image_notes() const { return {}; }
};

}  // namespace rotor::app
