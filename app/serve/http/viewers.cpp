#include "app/serve/http/viewers.hpp"

#include <boost/asio/as_tuple.hpp>
#include <boost/asio/co_spawn.hpp>
#include <boost/asio/detached.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <boost/beast/core/buffers_to_string.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/websocket/stream.hpp>
#include <deque>

#include "app/serve/limits.hpp"
#include "support/stopwatch.hpp"

namespace rotor::app::serve {
namespace {

constexpr std::size_t max_unseen_pictures = 2;
constexpr std::size_t max_waiting_texts = 1000;
constexpr std::string_view seen_message = "seen", ping_message = "ping";  // all that the audience may say
constexpr std::chrono::milliseconds audience_frame_time(30);

// Empty if the viewer has all of it.
std::vector<asio::const_buffer> changes_between(const TiledPicture* before, const TiledPicture& after) {
  const bool is_whole = before == nullptr || before->header != after.header;
  std::vector<asio::const_buffer> parts;
  for (std::size_t tile = 0; tile < after.tiles.size(); ++tile) {
    if (is_whole || before->tiles[tile] != after.tiles[tile]) parts.push_back(asio::buffer(*after.tiles[tile]));
  }
  if (!parts.empty()) parts.insert(parts.begin(), asio::buffer(after.header));
  return parts;
}

}  // namespace

struct Viewers::Viewer {
  Viewer(beast::tcp_stream stream, Role its_role) : socket(std::move(stream)), role(its_role) {}

  void tell(std::string text) {
    if (texts.size() < max_waiting_texts) texts.push_back(std::move(text));
    news.cancel();
  }

  beast::websocket::stream<beast::tcp_stream, false> socket;
  Role role;
  asio::steady_timer news{socket.get_executor(), asio::steady_timer::time_point::max()};  // cancelled to wake send()
  std::deque<std::string> texts;
  std::shared_ptr<const TiledPicture> sent;
  std::deque<Stopwatch> unseen_pictures;
  MovingQuality quality;
  bool has_left = false;
};

void Viewers::add(const std::shared_ptr<Viewer>& viewer) {
  // The oldest is likely one whose connection broke unnoticed, and it must not keep the lecturer out.
  if (viewer->role == Role::presenter && std::cmp_equal(presenters_.load(), max_presenters))
    remove(**std::ranges::find(viewers_, Role::presenter, &Viewer::role));
  viewers_.push_back(viewer.get());
  ++(viewer->role == Role::presenter ? presenters_ : audience_);
  listener_.viewers_changed();
}

void Viewers::remove(Viewer& viewer) {
  if (std::exchange(viewer.has_left, true)) return;
  viewers_.remove(&viewer);
  --(viewer.role == Role::presenter ? presenters_ : audience_);
  viewer.news.cancel();
  viewer.socket.next_layer().close();
  if (viewer.role == Role::presenter) {
    moving_quality_ = MovingQuality::best;
    listener_.presenter_left();
  }
  listener_.viewers_changed();
}

asio::awaitable<void> Viewers::serve(beast::tcp_stream stream, Request request, Role role,
                                     std::vector<std::string> greetings) {
  stream.expires_never();
  const auto viewer = std::make_shared<Viewer>(std::move(stream), role);
  viewer->socket.set_option(beast::websocket::stream_base::timeout{header_timeout, silence_timeout, true});
  viewer->socket.read_message_max(role == Role::presenter ? max_input_bytes : seen_message.size());
  viewer->socket.auto_fragment(false);
  add(viewer);
  for (std::string& greeting : greetings) viewer->tell(std::move(greeting));
  const auto leave = [this, viewer](const std::exception_ptr&) { remove(*viewer); };
  const auto [error] = co_await viewer->socket.async_accept(request, asio::as_tuple(asio::use_awaitable));
  if (error) co_return leave(nullptr);
  asio::co_spawn(viewer->socket.get_executor(), receive(viewer), leave);
  asio::co_spawn(viewer->socket.get_executor(), send(viewer), leave);
}

asio::awaitable<void> Viewers::receive(std::shared_ptr<Viewer> viewer) {
  for (beast::flat_buffer buffer;; buffer.clear()) {
    co_await viewer->socket.async_read(buffer, asio::use_awaitable);
    std::string message = beast::buffers_to_string(buffer.data());
    if (message == seen_message) {
      if (viewer->unseen_pictures.empty()) continue;
      viewer->quality.observe(viewer->unseen_pictures.front().seconds());
      viewer->unseen_pictures.pop_front();
      if (viewer->role == Role::presenter) moving_quality_ = viewer->quality.value();
      viewer->news.cancel();
    } else if (message == ping_message) {
      viewer->tell(R"({"type":"pong"})");
    } else if (viewer->role == Role::presenter) {
      listener_.input(std::move(message));
    } else {
      co_return;
    }
  }
}

asio::awaitable<void> Viewers::send(std::shared_ptr<Viewer> viewer) {
  asio::steady_timer pause(viewer->socket.get_executor());
  while (!viewer->has_left) {
    if (!viewer->texts.empty()) {
      viewer->socket.text(true);
      co_await viewer->socket.async_write(asio::buffer(viewer->texts.front()), asio::use_awaitable);
      viewer->texts.pop_front();
    } else if (viewer->sent != picture_ && viewer->unseen_pictures.size() < max_unseen_pictures) {
      const std::vector<asio::const_buffer> parts = changes_between(viewer->sent.get(), *picture_);
      viewer->sent = picture_;
      if (parts.empty()) continue;
      viewer->unseen_pictures.emplace_back();
      pause.expires_after(audience_frame_time);
      viewer->socket.binary(true);
      co_await viewer->socket.async_write(parts, asio::use_awaitable);
      if (viewer->role == Role::audience) co_await pause.async_wait(asio::use_awaitable);
    } else {
      co_await viewer->news.async_wait(asio::as_tuple(asio::use_awaitable));
    }
  }
}

void Viewers::show(TiledPicture picture) {
  picture_ = std::make_shared<const TiledPicture>(std::move(picture));
  for (Viewer* viewer : viewers_) viewer->news.cancel();
}

void Viewers::tell_presenter(std::string message) {
  const auto latest = std::ranges::find(viewers_.rbegin(), viewers_.rend(), Role::presenter, &Viewer::role);
  if (latest != viewers_.rend()) (*latest)->tell(std::move(message));
}

}  // namespace rotor::app::serve
