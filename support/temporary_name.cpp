#include "support/temporary_name.hpp"

#include <unistd.h>

#include <array>
#include <csignal>
#include <mutex>

namespace rotor {
namespace {

// A signal handler can take no lock. Rotor never has more than a few drafts at once.
std::array<std::atomic<const char*>, 64> names{};

void remove_names_and_die(int signal) {
  for (std::atomic<const char*>& slot : names) {
    if (const char* const name = slot.exchange(nullptr)) unlink(name);
  }
  std::signal(signal, SIG_DFL);
  raise(signal);
}

// A signal that is ignored, as nohup ignores SIGHUP, stays so.
void install_handlers() {
  for (const int signal : {SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGTERM, SIGXCPU, SIGXFSZ}) {
    struct sigaction present{};
    sigaction(signal, nullptr, &present);
    if (present.sa_handler == SIG_DFL) std::signal(signal, remove_names_and_die);
  }
}

}  // namespace

TemporaryName::TemporaryName(std::string path) : path_(std::move(path)) {
  static std::once_flag installed;
  std::call_once(installed, install_handlers);
  for (std::atomic<const char*>& slot : names) {
    const char* free = nullptr;
    if (slot_ == nullptr && slot.compare_exchange_strong(free, c_str())) slot_ = &slot;
  }
}

TemporaryName::~TemporaryName() {
  unlink(c_str());
  if (slot_ != nullptr) *slot_ = nullptr;
}

}  // namespace rotor
