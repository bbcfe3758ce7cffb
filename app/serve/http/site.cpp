#include "app/serve/http/site.hpp"

#include <fmt/format.h>

#include <boost/asio/as_tuple.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <boost/beast/http.hpp>
#include <boost/beast/websocket/rfc6455.hpp>
#include <charconv>
#include <nlohmann/json.hpp>

#include "app/serve/limits.hpp"
#include "support/embedded.hpp"
#include "support/json_file.hpp"

namespace rotor::app::serve {
namespace {

template <class Body>
asio::awaitable<void> send_response(beast::tcp_stream& stream, http::response<Body> response, const char* type) {
  response.set(http::field::content_type, type);
  response.set(http::field::cache_control, "no-store");
  response.set("Content-Security-Policy", "default-src 'self'; img-src data:; frame-ancestors 'none'");
  response.set("Referrer-Policy", "same-origin");
  response.set("X-Content-Type-Options", "nosniff");
  response.keep_alive(false);
  response.prepare_payload();
  co_await http::async_write(stream, response, asio::use_awaitable);
}

asio::awaitable<void> reply(beast::tcp_stream& stream, http::status status, std::string text,
                            const char* type = "text/plain; charset=utf-8") {
  return send_response(stream, http::response<http::string_body>(status, 11, std::move(text)), type);
}

asio::awaitable<void> redirect(beast::tcp_stream& stream, const std::string& place) {
  http::response<http::string_body> response(http::status::temporary_redirect, 11);
  response.set(http::field::location, place);
  return send_response(stream, std::move(response), "text/plain");
}

asio::awaitable<void> not_found(beast::tcp_stream& stream) {
  return reply(stream, http::status::not_found, "There is no such thing here.\n");
}

asio::awaitable<void> send_page_file(beast::tcp_stream& stream, const std::string& name) {
  for (const EmbeddedFile& file : embedded_under("assets/page")) {
    if (file.path != "assets/page/" + (name.empty() ? "index.html" : name)) continue;
    return reply(stream, http::status::ok, std::string(file.contents),
                 name.ends_with(".js")    ? "text/javascript"
                 : name.ends_with(".css") ? "text/css"
                                          : "text/html");
  }
  return not_found(stream);
}

}  // namespace

asio::awaitable<bool> Site::read_header(beast::tcp_stream& stream, beast::flat_buffer& buffer, HeaderParser& parser) {
  // Dropping the oldest, and not the newest, leaves idle connections no way to keep others out.
  if (strangers_.size() == max_strangers) {
    strangers_.front()->close();
    strangers_.pop_front();
  }
  strangers_.push_back(&stream);
  stream.expires_after(header_timeout);
  parser.header_limit(max_header_bytes);
  parser.body_limit(boost::none);  // no body is read before receive_upload has looked at its length
  const auto [error, bytes] =
      co_await http::async_read_header(stream, buffer, parser, asio::as_tuple(asio::use_awaitable));
  strangers_.remove(&stream);
  co_return !error;
}

asio::awaitable<void> Site::answer(beast::tcp_stream stream) {
  beast::flat_buffer buffer;
  HeaderParser parser;
  const bool has_header = co_await read_header(stream, buffer, parser);
  if (!has_header) co_return;

  const Request& request = parser.get();
  std::string_view target = request.target();
  target = target.substr(0, target.find('?'));
  const std::size_t slash = std::min(target.find('/', 1), target.size());
  const std::optional<Role> role =
      target.starts_with('/') ? access_.role_of(target.substr(1, slash - 1)) : std::nullopt;
  const std::string path(target.substr(std::min(slash + 1, target.size())));
  const std::string_view host = request[http::field::host], origin = request[http::field::origin];
  const bool is_presenter = role == Role::presenter, is_get = request.method() == http::verb::get;
  const std::shared_ptr<char> transfer = transfers_;

  const auto respond = [&]() -> asio::awaitable<void> {
    if (!role) return reply(stream, http::status::forbidden, "This address has ended, or a part of it is missing.\n");
    if (!access_.allows_host(host))
      return reply(stream, http::status::forbidden, "Rotor is not known by this name; see --audience-host.\n");
    if (!origin.empty() && !Access::is_own_origin(origin, host))
      return reply(stream, http::status::forbidden, "Another site's page may not use Rotor.\n");
    if (!is_presenter && std::cmp_greater(transfer.use_count(), max_transfers))
      return reply(stream, http::status::service_unavailable, "Rotor is busy. Try again.\n");
    if (slash == target.size()) return redirect(stream, fmt::format("{}/", target));
    if (path == "socket" && beast::websocket::is_upgrade(request)) return watch(stream, request, *role);
    if (is_presenter && is_get && path.starts_with("export/"))
      return send_export(stream, path.substr(path.find('/') + 1));
    if (is_presenter && request.method() == http::verb::put && path == "upload")
      return receive_upload(stream, buffer, parser);
    return is_get ? send_page_file(stream, path) : not_found(stream);
  };
  co_await respond();
}

asio::awaitable<void> Site::watch(beast::tcp_stream& stream, Request request, Role role) {
  if (role == Role::audience && std::cmp_greater_equal(viewers_.count(role), max_audience))
    return reply(stream, http::status::service_unavailable, "The hall is full.\n");
  std::vector<std::string> greetings{
      nlohmann::json{{"type", "welcome"}, {"presenter", role == Role::presenter}}.dump()};
  for (std::size_t number = 0; role == Role::presenter && number < downloads_.size(); ++number) {
    if (!downloads_[number].fetched) greetings.push_back(download_message(number));
  }
  return viewers_.serve(std::move(stream), std::move(request), role, std::move(greetings));
}

std::string Site::download_message(std::size_t number) const {
  const nlohmann::json message{
      {"type", "download"}, {"url", fmt::format("export/{}", number)}, {"name", downloads_[number].file.filename()}};
  return json_text(message);
}

void Site::offer_download(std::filesystem::path file) {
  downloads_.push_back({std::move(file)});
  viewers_.tell_presenter(download_message(downloads_.size() - 1));
}

asio::awaitable<void> Site::send_export(beast::tcp_stream& stream, std::string number) {
  std::size_t index = downloads_.size();
  std::from_chars(number.data(), number.data() + number.size(), index);
  if (index >= downloads_.size() || std::to_string(index) != number) co_return co_await not_found(stream);
  http::response<http::file_body> response;
  beast::error_code missing;
  response.body().open(downloads_[index].file.c_str(), beast::file_mode::scan, missing);
  response.set(http::field::content_disposition, "attachment");
  stream.expires_after(transfer_timeout);
  asio::awaitable<void> sending =
      missing ? not_found(stream) : send_response(stream, std::move(response), "application/octet-stream");
  co_await std::move(sending);
  downloads_[index].fetched = true;
}

asio::awaitable<void> Site::receive_upload(beast::tcp_stream& stream, beast::flat_buffer& buffer,
                                           HeaderParser& header) {
  const std::size_t bytes = header.content_length().value_or(SIZE_MAX);
  if (bytes > max_upload_bytes || uploaded_bytes_ + bytes > max_uploaded_bytes) {
    std::string limits = fmt::format("a file may have {} MiB, and all files together {} MiB", max_upload_bytes >> 20,
                                     max_uploaded_bytes >> 20);
    co_return co_await reply(stream, http::status::payload_too_large, std::move(limits));
  }
  uploaded_bytes_ += bytes;
  std::string answer = std::to_string(uploads_++);
  const std::filesystem::path file = upload_folder_ / answer;
  http::request_parser<http::file_body> parser(std::move(header));
  beast::error_code error;
  parser.get().body().open(file.c_str(), beast::file_mode::write, error);
  stream.expires_after(transfer_timeout);
  buffer.reserve(64 << 10);
  if (!error)
    error = std::get<0>(co_await http::async_read(stream, buffer, parser, asio::as_tuple(asio::use_awaitable)));
  if (error) {
    uploaded_bytes_ -= bytes;
    std::filesystem::remove(file);
    answer = error.message();
  }
  co_await reply(stream, error ? http::status::internal_server_error : http::status::ok, std::move(answer));
}

}  // namespace rotor::app::serve
