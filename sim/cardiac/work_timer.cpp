#include "sim/cardiac/work_timer.hpp"

#include "rotor_build.hpp"

#if ROTOR_HAS_CUDA
#include "sim/gpu/stream.hpp"
#endif

namespace rotor::cardiac {

struct WorkTimer::Events {
#if ROTOR_HAS_CUDA
  gpu::Event start;
  gpu::Event stop;
#endif
};

WorkTimer::WorkTimer() = default;
WorkTimer::WorkTimer(WorkTimer&&) noexcept = default;
WorkTimer& WorkTimer::operator=(WorkTimer&&) noexcept = default;
WorkTimer::~WorkTimer() = default;

void WorkTimer::start(Place place) {
  place_ = place;
#if ROTOR_HAS_CUDA
  if (place == Place::gpu) {
    if (!events_) events_ = std::make_unique<Events>();
    events_->start.record(cudaStreamPerThread);
  }
#endif
  clock_.restart();
}

void WorkTimer::stop() {
  host_seconds_ = clock_.seconds();
#if ROTOR_HAS_CUDA
  if (place_ == Place::gpu) events_->stop.record(cudaStreamPerThread);
#endif
}

double WorkTimer::seconds() const {
#if ROTOR_HAS_CUDA
  if (place_ == Place::gpu) {
    events_->stop.wait();
    return events_->stop.seconds_since(events_->start);
  }
#endif
  return host_seconds_;
}

}  // namespace rotor::cardiac
