#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace rotor::app::serve {

enum class Role { presenter, audience };

// Who may have what. Anyone who is logged in to a cluster can reach its loopback, so every request needs a token.
class Access {
 public:
  // The names by which browsers may reach the server, besides localhost and addresses in digits.
  explicit Access(std::vector<std::string> host_names);

  const std::string& token(Role role) const { return role == Role::presenter ? presenter_ : audience_; }
  std::optional<Role> role_of(std::string_view token) const;
  // Another site could make its own name lead here, and its pages would then pass for ours.
  bool allows_host(std::string_view host_header) const;
  static bool is_own_origin(std::string_view origin_header, std::string_view host_header);

 private:
  std::vector<std::string> host_names_;
  std::string presenter_, audience_;
};

// "example" of "Example:80", and "::1" of "[::1]:80".
std::string host_without_port(std::string_view host);

}  // namespace rotor::app::serve
