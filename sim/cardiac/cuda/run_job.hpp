#pragma once

#include "sim/cardiac/cell_jobs.hpp"
#include "sim/cardiac/survey_jobs.hpp"

namespace rotor::cardiac {

inline constexpr int tally_blocks = 512;

// Queues job(x, y) for every cell of the area.
template <class Job>
void run_on_gpu(const Job& job, Area area);

// The same, leaving tally_blocks partial tallies in device memory.
template <class Job>
void tally_on_gpu(const Job& job, Area area, Tally* partial);

}  // namespace rotor::cardiac
