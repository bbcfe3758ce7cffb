#include "app/serve/addresses.hpp"

#include <arpa/inet.h>
#include <fmt/format.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <pwd.h>
#include <unistd.h>

#include <array>
#include <memory>

namespace rotor::app::serve {

std::string own_host_name() {
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  return name.data();
}

std::string own_network_address() {
  ifaddrs* first = nullptr;
  getifaddrs(&first);
  const std::unique_ptr<ifaddrs, void (*)(ifaddrs*)> owner(first, freeifaddrs);
  for (const ifaddrs* entry = first; entry != nullptr; entry = entry->ifa_next) {
    const bool leads_out = (entry->ifa_flags & (IFF_RUNNING | IFF_LOOPBACK)) == IFF_RUNNING;
    if (leads_out && entry->ifa_addr != nullptr && entry->ifa_addr->sa_family == AF_INET)
      return inet_ntoa(reinterpret_cast<const sockaddr_in*>(entry->ifa_addr)->sin_addr);
  }
  return own_host_name();
}

std::string tunnel_command(const std::string& address, int port) {
  const passwd* const account = getpwuid(geteuid());
  const std::string user = account != nullptr ? fmt::format("{}@", account->pw_name) : "", host = own_host_name();
  // A job's node is reached through the one that it was submitted from.
  const char* const login = std::getenv("SLURM_SUBMIT_HOST");
  const std::string jump = login != nullptr && login != host ? fmt::format(" -J {}{}", user, login) : "";
  return fmt::format("ssh -L {0}:{1}:{0} -N{2} {3}{4}", port, address, jump, user, host);
}

}  // namespace rotor::app::serve
