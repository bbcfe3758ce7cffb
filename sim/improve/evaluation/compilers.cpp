#include "sim/improve/evaluation/compilers.hpp"

#include "sim/improve/evaluation/serve.hpp"

namespace rotor::improve {
namespace {

constexpr double deadline_seconds = 30;

}  // namespace

Compilers::Compilers(int count, int capability, Control& control)
    : capability_(capability), control_(control), team_(count) {
  for (; count > 0; --count) workers_.push_back(std::make_unique<WorkerProcess>(worker_command(Role::compile)));
}

Compiled Compilers::compile_on(WorkerProcess& worker, const std::string& program) {
  control_.wait_if_paused();
  const auto [status, reply] = worker.ask({{"compile", {{"text", program}, {"capability", capability_}}}},
                                          deadline_seconds, control_.stop_token());
  if (status == WorkerProcess::Status::closed) return {.error = "the compiler crashed"};
  if (status == WorkerProcess::Status::timed_out) return {.error = "the compiler took too long"};
  if (reply.contains("error")) return {.error = reply["error"]};
  return {.code = reply.at("result").get_binary()};
}

std::vector<Compiled> Compilers::compile(std::span<const std::string> programs) {
  std::vector<Compiled> results(programs.size());
  team_.for_each(static_cast<int>(programs.size()), [&](int index, int member) {
    try {
      results[index] = compile_on(*workers_[member], programs[index]);
    } catch (const std::exception& error) {
      results[index].error = error.what();
    }
  });
  control_.wait_if_paused();
  return results;
}

}  // namespace rotor::improve
