#pragma once

#include <memory>
#include <stop_token>

#include "app/shell/panel.hpp"

namespace rotor::app {

// A panel whose files the shell reads in the background, and for whose exports it waits before it quits.
class FilePanel : public Panel {
 public:
  // The file counts as loading, and the user can cancel it, for as long as a copy of this exists.
  using Loading = std::shared_ptr<const std::stop_token>;
  // Runs on the window's thread and must be quick. Longer work takes the Loading with it to another thread.
  using Show = std::function<void(const Loading&)>;

  // Runs on the loader's thread, so only what it returns may touch the panel. Both throw InputError at a bad file.
  virtual Show read(const std::filesystem::path& file) = 0;
  void open(const std::filesystem::path& file) final { read(file)(std::make_shared<std::stop_token>()); }

  // Whether an export that was asked for needs more frames.
  virtual bool exporting() const { return false; }
};

}  // namespace rotor::app
