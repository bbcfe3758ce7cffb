#pragma once

#include <memory>

#include "sim/cardiac/kernels/setup.hpp"
#include "support/stopwatch.hpp"

namespace rotor::cardiac {

// Times this thread's work: by the clock on the host, by CUDA events on the GPU. Starting and stopping never wait.
class WorkTimer {
 public:
  WorkTimer();
  WorkTimer(WorkTimer&&) noexcept;
  WorkTimer& operator=(WorkTimer&&) noexcept;
  ~WorkTimer();

  void start(Place place);
  void stop();
  // Waits only if the work has not finished.
  double seconds() const;

 private:
  struct Events;

  Place place_ = Place::host;
  Stopwatch clock_;
  double host_seconds_ = 0;
  std::unique_ptr<Events> events_;
};

}  // namespace rotor::cardiac
