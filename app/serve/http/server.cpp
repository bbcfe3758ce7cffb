#include "app/serve/http/server.hpp"

#include <boost/asio/as_tuple.hpp>
#include <boost/asio/co_spawn.hpp>
#include <boost/asio/detached.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <thread>

#include "app/serve/http/site.hpp"
#include "support/error.hpp"

namespace rotor::app::serve {
namespace {
using asio::ip::tcp;

tcp::acceptor listen_at(asio::io_context& context, const ServerOptions& options) try {
  const std::string service = std::to_string(options.port);
  return {context, tcp::resolver(context).resolve(options.listen, service, tcp::resolver::passive).begin()->endpoint()};
} catch (const boost::system::system_error& error) {
  refuse("cannot listen on {}{}: {}", options.listen, options.port != 0 ? fmt::format(", port {}", options.port) : "",
         error.code().message());
}

Addresses addresses_of(const tcp::endpoint& endpoint, const Access& access, const std::string& audience_host) {
  const asio::ip::address address = endpoint.address();
  const std::string digits = address.is_v6() ? "[" + address.to_string() + "]" : address.to_string();
  const std::string near = address.is_unspecified() ? "127.0.0.1" : digits;
  const std::string far = !audience_host.empty()     ? audience_host
                          : address.is_unspecified() ? own_network_address()
                                                     : digits;
  const auto link = [&](const std::string& host, Role role) {
    const bool has_port = !host.ends_with(']') && host.find(':') != std::string::npos;
    return fmt::format("http://{}{}/{}/", host, has_port ? "" : fmt::format(":{}", endpoint.port()),
                       access.token(role));
  };
  return {link(near, Role::presenter), link(far, Role::audience), tunnel_command(near, endpoint.port()),
          address.is_loopback()};
}

}  // namespace

class Server::Loop {
 public:
  Loop(const ServerOptions& options, const std::filesystem::path& upload_folder, Listener its_listener)
      : listener(std::move(its_listener)),
        access({own_host_name(), options.listen, options.audience_host}),
        site(access, viewers, upload_folder),
        acceptor(listen_at(context, options)) {
    if (listener.interrupted) {
      // A second signal then ends the program at once.
      signals_.emplace(context, SIGINT, SIGTERM).async_wait([this](const beast::error_code& cancelled, int) {
        if (cancelled) return;
        signals_->clear();
        listener.interrupted();
      });
    }
    asio::co_spawn(context, accept(), asio::detached);
  }

  void start() {
    thread_ = std::jthread([this](const std::stop_token& stop) {
      const std::stop_callback on_stop(stop, [this] { context.stop(); });
      context.run();
    });
  }

  Listener listener;
  Access access;
  Viewers viewers{listener};
  Site site;
  asio::io_context context{1};  // after those, which its coroutines use
  tcp::acceptor acceptor;

 private:
  asio::awaitable<void> accept() {
    asio::steady_timer pause(context);
    while (true) {
      auto [error, socket] = co_await acceptor.async_accept(asio::as_tuple(asio::use_awaitable));
      if (!error) {
        std::ignore = socket.set_option(tcp::no_delay(true), error);
        asio::co_spawn(context, site.answer(beast::tcp_stream(std::move(socket))), asio::detached);
        continue;
      }
      // Out of descriptors, most likely, until some connections end.
      pause.expires_after(std::chrono::milliseconds(100));
      co_await pause.async_wait(asio::use_awaitable);
    }
  }

  std::optional<asio::signal_set> signals_;
  std::jthread thread_;
};

Server::Server(const ServerOptions& options, const std::filesystem::path& upload_folder, Listener listener)
    : loop_(std::make_unique<Loop>(options, upload_folder, std::move(listener))) {
  addresses_ = addresses_of(loop_->acceptor.local_endpoint(), loop_->access, options.audience_host);
  loop_->start();
}

Server::~Server() = default;

int Server::audience() const { return loop_->viewers.count(Role::audience); }
int Server::presenters() const { return loop_->viewers.count(Role::presenter); }
int Server::moving_quality() const { return loop_->viewers.moving_quality(); }

void Server::show(TiledPicture picture) {
  asio::post(loop_->context, [&loop = *loop_, latest = std::move(picture)] { loop.viewers.show(latest); });
}

void Server::tell_presenter(std::string message) {
  asio::post(loop_->context, [&loop = *loop_, text = std::move(message)] { loop.viewers.tell_presenter(text); });
}

void Server::offer_download(std::filesystem::path file) {
  asio::post(loop_->context, [&loop = *loop_, path = std::move(file)] { loop.site.offer_download(path); });
}

}  // namespace rotor::app::serve
