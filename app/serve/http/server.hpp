#pragma once

#include <filesystem>
#include <functional>

#include "app/serve/addresses.hpp"
#include "app/serve/tiled_picture.hpp"

namespace rotor::app::serve {

// Serves the page, the pictures and the exports on a thread of its own. Any thread may call it, and no call waits.
class Server {
 public:
  // These are called on the server's thread.
  struct Listener {
    std::function<void(std::string message)> input;  // from a presenter
    std::function<void()> presenter_left;
    std::function<void()> viewers_changed;
    std::function<void()> interrupted;  // by SIGINT or SIGTERM; without it they do as they did
  };

  // An upload becomes a file in `upload_folder`, named by the number that its sender is told. Throws InputError if it
  // cannot listen there.
  Server(const ServerOptions& options, const std::filesystem::path& upload_folder, Listener listener);
  ~Server();

  const Addresses& addresses() const { return addresses_; }
  int audience() const;
  int presenters() const;
  int moving_quality() const;

  void show(TiledPicture picture);
  // To the presenter who came last, if there is one.
  void tell_presenter(std::string message);
  // The presenter's browser downloads it, now or when it is next there. No other file can be fetched.
  void offer_download(std::filesystem::path file);

 private:
  class Loop;

  Addresses addresses_;
  std::unique_ptr<Loop> loop_;
};

}  // namespace rotor::app::serve
