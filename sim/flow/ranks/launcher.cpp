#include "sim/flow/ranks/launcher.hpp"

#include <cstdlib>

#include "rotor_flow_build.hpp"
#include "support/shared_library.hpp"

namespace rotor::flow {
namespace {

const SharedLibrary& mpi_module() {
  // The module and Open MPI's own plug-ins take their functions from here. Versions 3 to 5 have this name.
  static const SharedLibrary open_mpi("libmpi.so.40", RTLD_GLOBAL);
  static const SharedLibrary module("librotor_mpi.so");
  return open_mpi.failure.empty() ? module : open_mpi;
}

}  // namespace

std::optional<Launch> launch_of_this_process() {
  const auto number = [](const char* name) {
    const char* const text = std::getenv(name);
    return text != nullptr ? static_cast<int>(std::strtol(text, nullptr, 10)) : -1;
  };
  if (const int size = number("OMPI_COMM_WORLD_SIZE"); size > 0) return Launch{number("OMPI_COMM_WORLD_RANK"), size};
  if (const int rank = number("PMIX_RANK"); rank >= 0) return Launch{rank, 0};
  return std::nullopt;
}

std::string mpi_unavailable_reason() {
  if (!ROTOR_HAS_MPI)
    return "this build has no MPI; install Open MPI (libopenmpi-dev) or load its module, and ./run build again";
  const std::string& failure = mpi_module().failure;
  return failure.empty() ? "" : "Open MPI did not load (" + failure + "); install it, or load its module";
}

std::unique_ptr<Communicator> join_job() {
  return std::unique_ptr<Communicator>(mpi_module().find<decltype(rotor_new_communicator)>("rotor_new_communicator")());
}

}  // namespace rotor::flow
