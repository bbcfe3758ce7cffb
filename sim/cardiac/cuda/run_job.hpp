#pragma once

#include "sim/cardiac/tissue/cell_jobs.hpp"
#include "sim/cardiac/tissue/diagnostic_jobs.hpp"

namespace rotor::cardiac {

inline constexpr int tally_blocks = 512;

// Queues job(x, y) for every cell of the area.
template <class Job>
void run_on_gpu(const Job& job, Area area);

// The same, leaving tally_blocks partial tallies in device memory.
template <class Job>
void tally_on_gpu(const Job& job, Area area, Reduction* partial);

}  // namespace rotor::cardiac
