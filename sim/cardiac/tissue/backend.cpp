#include "sim/cardiac/tissue/backend.hpp"

namespace rotor::cardiac {

double Backend::seconds_of(const std::function<void()>& work) const {
  const std::unique_ptr<Timer> timer = make_timer();
  timer->start();
  work();
  timer->stop();
  return timer->seconds();
}

Memory Memory::copy_to(const Backend& backend) const {
  if (!bytes_) return {};
  Memory copy(backend, size_);
  (backend.traits.shares_host_memory ? *backend_ : backend).copy(copy.bytes_.get(), bytes_.get(), size_);
  return copy;
}

}  // namespace rotor::cardiac
