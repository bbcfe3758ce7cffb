#pragma once

#include "sim/cardiac/measure/benchmark_job.hpp"

// Each fills the room that is left with what a job has measured so far.
namespace rotor::app::heart {

void draw_speedups(const cardiac::BenchmarkJob::Results& measured);
void draw_shape_map(const cardiac::BenchmarkJob::Results& measured);
void draw_roofline(const cardiac::BenchmarkJob::Results& measured, const cardiac::Backend& backend);

// Null if there are no results.
const cardiac::BenchResult* fastest_of(const cardiac::BenchmarkJob::Results& measured);

}  // namespace rotor::app::heart
