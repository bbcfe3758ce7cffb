#include "sim/improve/evaluation/serve.hpp"

#include <sys/resource.h>

#include "rotor_build.hpp"
#include "sim/gpu/device.hpp"
#include "sim/improve/evaluation/cuda/harness.hpp"
#include "sim/improve/evaluation/program.hpp"
#include "sim/improve/evaluation/protocol.hpp"

namespace rotor::improve {
namespace {

Message answer(const Message& request) {
  if (request.contains("compile")) {
    return Message::binary(compile_program(request["compile"].at("text"), request["compile"].at("capability")));
  }
  gpu::require_device("running a kernel");
#if ROTOR_HAS_CUDA
  if (request.contains("check")) return check_kernel(request["check"]);
  if (request.contains("time")) return measure_rates(request["time"]);
#endif
  return {};
}

}  // namespace

std::vector<std::string> worker_command(Role role) {
  return {worker_program(), worker_command_name, role == Role::run ? "run" : "compile"};
}

void serve(Role role) {
  // Compilers give way to the window and to the worker that is timing.
  if (role == Role::compile) setpriority(PRIO_PROCESS, 0, 10);
  if (role == Role::run) gpu::device();
  answer_messages(answer);
}

}  // namespace rotor::improve
