#pragma once

#include <filesystem>
#include <functional>

#include "app/shell/notices.hpp"
#include "app/shell/settings.hpp"
#include "render/image.hpp"
#include "support/synchronized.hpp"
#include "support/worker.hpp"

namespace rotor::app {

// Writes files in the background, in order, and finishes them all before it is destroyed.
class Exports {
 public:
  Exports(const Settings& settings, Notices& notices) : settings_(settings), notices_(notices) {}

  // Saves what `encode` returns in the export folder, under a name that is free, and says where or why not.
  void save(const std::string& name, std::function<std::string()> encode);
  // The same from any thread, which must bring the folder because it may not read the settings.
  void save_in(const std::filesystem::path& folder, const std::string& name, std::function<std::string()> encode);
  void save_png(const std::string& name, render::Image image, render::ImageNotes notes);

  // For anything else. The job is given the export folder, which exists; what it throws becomes a notice.
  using Job = std::function<void(const std::filesystem::path& folder)>;
  void run(Job job) { run_in(settings_.export_folder, std::move(job)); }
  // For a job that has saved a file by itself. A browser that presents downloads these.
  void announce(const std::filesystem::path& file) {
    saved_.with([&](auto& files) { files.push_back(file); });
  }
  std::vector<std::filesystem::path> take_saved() { return saved_.exchange({}); }
  int unfinished() const { return worker_.unfinished(); }

 private:
  void run_in(const std::filesystem::path& folder, Job job);

  const Settings& settings_;
  Notices& notices_;
  Synchronized<std::vector<std::filesystem::path>> saved_;
  Worker worker_{[this](const std::string& error) { notices_.error(error); }};
};

}  // namespace rotor::app
