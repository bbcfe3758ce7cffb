#pragma once

#include <optional>

#include "sim/flow/ranks/communicator.hpp"

namespace rotor::flow {

// What the program that started this process says of it, without loading MPI.
struct Launch {
  int rank;
  int size;  // 0 under srun, which also starts copies that have nothing to do with each other
};
std::optional<Launch> launch_of_this_process();

// Why this computer cannot join a job, or nothing. It loads Open MPI.
std::string mpi_unavailable_reason();
// Once in a process, if there is no such reason.
std::unique_ptr<Communicator> join_job();

}  // namespace rotor::flow
