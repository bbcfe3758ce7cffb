#pragma once

#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>

#include "app/serve/http/viewers.hpp"

namespace rotor::app::serve {

// Answers one request on each connection. Under /TOKEN/ lie the page's files and `socket`, and for the presenter
// `export/NUMBER` and `upload`. For the server's thread.
class Site {
 public:
  Site(const Access& access, Viewers& viewers, std::filesystem::path upload_folder)
      : access_(access), viewers_(viewers), upload_folder_(std::move(upload_folder)) {}

  asio::awaitable<void> answer(beast::tcp_stream stream);
  void offer_download(std::filesystem::path file);

 private:
  struct Download {
    std::filesystem::path file;
    bool fetched = false;
  };
  using HeaderParser = http::request_parser<http::empty_body>;

  asio::awaitable<bool> read_header(beast::tcp_stream& stream, beast::flat_buffer& buffer, HeaderParser& parser);
  asio::awaitable<void> watch(beast::tcp_stream& stream, Request request, Role role);
  asio::awaitable<void> send_export(beast::tcp_stream& stream, std::string number);
  asio::awaitable<void> receive_upload(beast::tcp_stream& stream, beast::flat_buffer& buffer, HeaderParser& header);
  std::string download_message(std::size_t number) const;

  const Access& access_;
  Viewers& viewers_;
  std::filesystem::path upload_folder_;
  std::list<beast::tcp_stream*> strangers_;
  std::shared_ptr<char> transfers_ = std::make_shared<char>();  // each holds a copy
  std::vector<Download> downloads_;
  std::size_t uploads_ = 0, uploaded_bytes_ = 0;
};

}  // namespace rotor::app::serve
