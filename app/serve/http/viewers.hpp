#pragma once

#include <atomic>
#include <boost/asio/awaitable.hpp>
#include <boost/beast/core/tcp_stream.hpp>
#include <boost/beast/http/empty_body.hpp>
#include <list>

#include "app/serve/access.hpp"
#include "app/serve/http/server.hpp"
#include "app/serve/moving_quality.hpp"

namespace rotor::app::serve {

namespace asio = boost::asio;
namespace beast = boost::beast;
namespace http = beast::http;

using Request = http::request<http::empty_body>;

// The browsers that watch, each on a WebSocket. One is sent the latest picture only when it has drawn the last but one,
// so a slow viewer skips pictures and nothing piles up for it. For the server's thread, apart from count() and
// moving_quality().
class Viewers {
 public:
  explicit Viewers(const Server::Listener& listener) : listener_(listener) {}

  int count(Role role) const { return role == Role::presenter ? presenters_ : audience_; }
  // As the presenter's link allows.
  int moving_quality() const { return moving_quality_; }
  // Until it leaves. It is first sent the greetings.
  asio::awaitable<void> serve(beast::tcp_stream stream, Request request, Role role, std::vector<std::string> greetings);
  void show(TiledPicture picture);
  void tell_presenter(std::string message);

 private:
  struct Viewer;

  asio::awaitable<void> receive(std::shared_ptr<Viewer> viewer);
  asio::awaitable<void> send(std::shared_ptr<Viewer> viewer);
  void add(const std::shared_ptr<Viewer>& viewer);
  void remove(Viewer& viewer);

  const Server::Listener& listener_;
  std::list<Viewer*> viewers_;  // their coroutines own them
  std::atomic<int> presenters_ = 0, audience_ = 0, moving_quality_ = MovingQuality::best;
  std::shared_ptr<const TiledPicture> picture_;
};

}  // namespace rotor::app::serve
