#pragma once

#include "app/shell/file_panel.hpp"
#include "sim/check/check.hpp"
#include "support/file_watcher.hpp"
#include "support/synchronized.hpp"
#include "support/worker.hpp"

namespace rotor::app::heart {

struct Heart;

// The .cu file that is open: checked in the background, and again whenever it is saved.
class UsersFile {
 public:
  struct Checked {
    check::SourceFile source;
    check::FileResults file;

    bool can_drive() const;
  };

  explicit UsersFile(Notices& notices) : worker_([&notices](const std::string& error) { notices.error(error); }) {}

  // A source whose path is relative is no file, and is not watched.
  void open(check::SourceFile source, const FilePanel::Loading& loading = nullptr);
  // Once a frame. Returns whether a file has just been opened.
  bool update(Heart& heart);
  // Returns whether there is something to show.
  bool poll();
  // Makes that version drive the tissue, if it can.
  void choose(Heart& heart, int result);

  bool busy() const { return worker_.unfinished() > 0 || finished_.get() != nullptr; }
  // The last that was saved, and the last that had a version to run. Either may be null.
  const std::shared_ptr<const Checked>& latest() const { return latest_; }
  const std::shared_ptr<const Checked>& running() const { return running_; }
  // Among the results of the latest.
  int chosen() const { return chosen_; }

 private:
  void check(std::function<check::SourceFile()> read, const FilePanel::Loading& loading);
  void take(Heart& heart, std::shared_ptr<const Checked> checked);

  std::shared_ptr<const Checked> latest_, running_;
  int chosen_ = 0;
  bool opening_ = false;  // and not reloading
  std::string followed_kernel_;
  FileWatcher watcher_;
  std::vector<std::filesystem::path> watched_;
  Synchronized<std::shared_ptr<const Checked>> finished_;
  Worker worker_;
};

}  // namespace rotor::app::heart
