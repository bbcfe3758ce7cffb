#pragma once

#include <string>

namespace rotor::app::serve {

struct ServerOptions {
  std::string listen = "127.0.0.1";
  int port = 0;               // 0 takes a free one
  std::string audience_host;  // NAME or NAME:PORT, if the audience comes through another computer
};

// What users are told of a server.
struct Addresses {
  std::string presenter, audience;
  std::string tunnel;  // the ssh command that brings it to a laptop
  bool is_loopback = true;
};

std::string own_host_name();
// One by which other computers can reach this one, or its name if it has none.
std::string own_network_address();
std::string tunnel_command(const std::string& address, int port);

}  // namespace rotor::app::serve
