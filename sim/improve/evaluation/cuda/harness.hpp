#pragma once

#include "sim/improve/evaluation/requests.hpp"
#include "sim/improve/evaluation/verdict.hpp"

// Where mutants run. Only a worker calls these: after a gpu::Error its process can use the GPU no more.
namespace rotor::improve {

// Right if the kernel gives v5's bits in every cell of every test, and writes nowhere else.
Verdict check_kernel(const CheckRequest& request);

// Every kernel takes one sample in each round, so that a drifting clock treats all alike. A rate is their median.
Rates measure_rates(const TimeRequest& request);

}  // namespace rotor::improve
