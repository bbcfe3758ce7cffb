#include "app/serve/access.hpp"

#include <arpa/inet.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <system_error>

namespace rotor::app::serve {
namespace {

std::string random_token() {
  std::array<std::uint8_t, 16> bytes{};
  if (getentropy(bytes.data(), bytes.size()) != 0) throw std::system_error(errno, std::generic_category(), "no token");
  return fmt::format("{:02x}", fmt::join(bytes, ""));
}

// It takes as long wherever they differ, so that a token cannot be guessed a digit at a time.
bool same_secret(std::string_view given, std::string_view secret) {
  if (given.size() != secret.size()) return false;
  volatile int difference = 0;
  for (std::size_t i = 0; i < secret.size(); ++i) difference = difference | (given[i] ^ secret[i]);
  return difference == 0;
}

}  // namespace

std::string host_without_port(std::string_view host) {
  std::string name(host.starts_with('[') ? host.substr(1, host.find(']') - 1) : host.substr(0, host.find(':')));
  std::ranges::transform(name, name.begin(), [](unsigned char letter) { return std::tolower(letter); });
  return name;
}

Access::Access(std::vector<std::string> host_names)
    : host_names_(std::move(host_names)), presenter_(random_token()), audience_(random_token()) {
  std::ranges::transform(host_names_, host_names_.begin(), host_without_port);
  std::erase(host_names_, "");
  host_names_.emplace_back("localhost");
}

std::optional<Role> Access::role_of(std::string_view token) const {
  if (same_secret(token, presenter_)) return Role::presenter;
  return same_secret(token, audience_) ? std::optional(Role::audience) : std::nullopt;
}

bool Access::allows_host(std::string_view host_header) const {
  const std::string name = host_without_port(host_header);
  in6_addr address{};
  return inet_pton(AF_INET, name.c_str(), &address) == 1 || inet_pton(AF_INET6, name.c_str(), &address) == 1 ||
         std::ranges::count(host_names_, name) != 0;
}

bool Access::is_own_origin(std::string_view origin_header, std::string_view host_header) {
  return origin_header == fmt::format("http://{}", host_header) ||
         origin_header == fmt::format("https://{}", host_header);
}

}  // namespace rotor::app::serve
