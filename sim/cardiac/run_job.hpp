#pragma once

#include "rotor_build.hpp"
#include "sim/cardiac/cuda/run_job.hpp"
#include "sim/cardiac/kernels/setup.hpp"

namespace rotor::cardiac {

// The job is taken by value so that the compiler knows its own stores cannot change it.
template <class Job>
void run_on_host(const Job job, Area area) {
  for (int y = area.top; y < area.bottom; ++y) {
    for (int x = area.left; x < area.right; ++x) job(x, y);
  }
}

// Calls job(x, y) for every cell of the area, at the place where the job's tissue lies.
template <class Job>
void run_job([[maybe_unused]] Place place, const Job& job, Area area) {
  if (area.left >= area.right || area.top >= area.bottom) return;
  if constexpr (ROTOR_HAS_CUDA) {
    if (place == Place::gpu) return run_on_gpu(job, area);
  }
  run_on_host(job, area);
}

}  // namespace rotor::cardiac
