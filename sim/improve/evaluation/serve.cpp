#include "sim/improve/evaluation/serve.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include "rotor_build.hpp"
#include "sim/gpu/device.hpp"
#include "sim/improve/evaluation/cuda/harness.hpp"
#include "sim/improve/evaluation/program.hpp"
#include "sim/improve/evaluation/protocol.hpp"

namespace rotor::improve {
namespace {

// Beyond any deadline. It ends a worker that hangs after its parent has gone.
constexpr unsigned max_request_seconds = 300;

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

std::string& worker_program() {
  static std::string program = "/proc/self/exe";
  return program;
}

std::vector<std::string> worker_command(Role role) {
  return {worker_program(), worker_command_name, role == Role::run ? "run" : "compile"};
}

void serve(Role role) {
  // Compilers give way to the window and to the worker that is timing.
  if (role == Role::compile) setpriority(PRIO_PROCESS, 0, 10);
  if (role == Role::run) gpu::device();
  answer_messages([](const Message& request) {
    alarm(max_request_seconds);
    Message reply;
    try {
      reply["result"] = answer(request);
    } catch (const std::exception& error) {
      reply = {{"error", error.what()}};
    }
    alarm(0);
    return reply;
  });
}

}  // namespace rotor::improve
