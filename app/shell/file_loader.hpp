#pragma once

#include <future>

#include "app/shell/file_panel.hpp"

namespace rotor::app {

// Opens files in their panels, in order, without holding up a frame.
class FileLoader {
 public:
  explicit FileLoader(Notices& notices) : notices_(notices) {}
  FileLoader(const FileLoader&) = delete;
  FileLoader& operator=(const FileLoader&) = delete;
  ~FileLoader() { cancellation_.request_stop(); }

  void start(Panel& panel, const std::filesystem::path& file);
  // Hands a file that has been read to its panel, and returns that or null. Throws what reading or showing it threw.
  Panel* update();
  void cancel();
  bool busy() const { return !loads_.empty(); }
  // Whether a file has yet to reach its panel.
  bool reading() const { return busy() && loads_.back().show.valid(); }
  // A card with the file's name and Cancel, once it has taken long enough to notice.
  void draw();

 private:
  struct Load {
    Panel* panel;
    std::string name;
    std::future<FilePanel::Show> show;  // until it has been called
    std::weak_ptr<const std::stop_token> held_by_panel;
    Stopwatch age;
  };

  Notices& notices_;
  std::deque<Load> loads_;
  std::stop_source cancellation_;
  Worker worker_{[this](const std::string& error) { notices_.error(error); }};
};

}  // namespace rotor::app
