#pragma once

#include "app/serve/http/server.hpp"
#include "app/serve/tile_encoder.hpp"
#include "app/shell/notices.hpp"
#include "app/shell/window.hpp"
#include "support/synchronized.hpp"
#include "support/temporary_folder.hpp"
#include "support/worker.hpp"

namespace rotor::app::serve {

// Shows a window in browsers, and gives it the presenter's input. For the window's thread.
class Sharing {
 public:
  // Throws InputError if it cannot listen there.
  Sharing(const ServerOptions& options, Window& window, Notices& notices);

  const Addresses& addresses() const { return server_.addresses(); }
  bool is_only_local() const { return is_only_local_; }
  int audience() const { return server_.audience(); }
  bool is_watched() const { return server_.audience() + server_.presenters() > 0; }

  // Such a file goes when the sharing ends.
  bool is_upload(const std::filesystem::path& file) const {
    return file.parent_path().parent_path() == uploads_.path();
  }

  // Between frames.
  void apply_input();
  // After each frame, while it is watched.
  void show(render::Image frame, bool full_screen);
  void offer_download(const std::filesystem::path& file);
  // The presenter's browser asks for a file of its own computer.
  void ask_for_file();

 private:
  void post_input(std::function<void()> input);
  bool encode();

  Window& window_;
  Notices& notices_;
  TemporaryFolder uploads_;
  Synchronized<std::vector<std::function<void()>>> inputs_;
  bool full_screen_ = false;
  std::string clipboard_;
  Server server_;
  bool is_only_local_;

  Synchronized<std::optional<render::Image>> latest_frame_;
  TileEncoder encoder_;
  Stopwatch clock_;
  Worker worker_{[this](const std::string& error) { notices_.error(error); },
                 [this](const std::stop_token& closing) { return !closing.stop_requested() && encode(); }};
};

}  // namespace rotor::app::serve
