#pragma once

#include "app/lecture/cue_player.hpp"
#include "app/shell/panel.hpp"
#include "support/file_watcher.hpp"

namespace rotor::app::lecture {

// The lecture that is open, if one is, and the place in it.
class Lecture {
 public:
  Lecture(Services& services, std::vector<CuedPanel> panels);

  // Both go to its first cue. They throw InputError, and change nothing, if it is bad.
  void open(const std::filesystem::path& file);
  void open_built_in(const std::string& name);
  void close();

  bool is_open() const { return !file_.cues.empty(); }
  const LectureFile& file() const { return file_; }
  int position() const { return position_; }
  // Throws InputError if there is no such cue.
  void go_to(int cue);
  void go_by(int cues);

  // Once a frame.
  void update(const std::string& front, bool file_is_loading);
  // Reads the file again if it has been saved, and returns whether it had.
  bool poll();
  bool is_preparing(const std::string& front) const { return player_.is_preparing(front); }

  // At the lecture's end, as the panel is now. A lecture that has no file yet gets one in the export folder.
  void ask_to_add_cue(const std::string& front);
  void save_copy();

 private:
  // The export thread's view of the lecture.
  struct Draft {
    std::filesystem::path path;
    std::string title, text;  // while it has no path
  };

  void read(const std::filesystem::path& path);
  void take(LectureFile file, std::string text, const std::filesystem::path& path);
  void begin();
  void add_cue(const Cue& cue, const std::optional<SavedRun>& run);

  Services& services_;
  std::shared_ptr<const std::vector<CuedPanel>> panels_;
  CuePlayer player_{*panels_};
  LectureFile file_;
  std::string text_;
  std::filesystem::path path_;
  FileWatcher watcher_;
  int position_ = 0;
  std::shared_ptr<Draft> draft_;
  std::shared_ptr<Synchronized<std::filesystem::path>> extended_;  // the file that has gained a cue
};

}  // namespace rotor::app::lecture
