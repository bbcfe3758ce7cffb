#include "sim/improve/evaluation/runner.hpp"

#include <fmt/format.h>

#include "sim/improve/evaluation/gpu_lock.hpp"
#include "sim/improve/evaluation/protocol.hpp"

namespace rotor::improve {
namespace {

constexpr double seconds_to_wake = 60;

}  // namespace

Runner::Runner(std::vector<std::string> command, std::filesystem::path lock_folder, Control& control)
    : command_(std::move(command)), lock_folder_(std::move(lock_folder)), control_(control) {
  prepare_spare(nullptr);
}

void Runner::prepare_spare(std::unique_ptr<WorkerProcess> used) {
  spare_ = std::async(std::launch::async, [this, used = std::move(used)]() mutable {
    used.reset();
    auto worker = std::make_unique<WorkerProcess>(command_);
    const auto [status, reply] = worker->ask({{"wake", true}}, seconds_to_wake, control_.stop_token());
    if (control_.stop_token().stop_requested()) throw Cancelled();
    if (status != WorkerProcess::Status::done) throw std::runtime_error("the worker for the GPU does not start");
    if (reply.contains("error")) throw std::runtime_error(reply["error"].get<std::string>());
    return worker;
  });
}

Verdict Runner::ask(const Message& request, double deadline_seconds, Message& result) {
  if (!worker_) {
    worker_ = spare_.get();
    prepare_spare(nullptr);
  }
  control_.wait_if_paused();
  std::optional<GpuLock> turn(std::in_place, lock_folder_, control_);
  const auto [status, reply] = worker_->ask(request, deadline_seconds, control_.stop_token());
  if (control_.stop_token().stop_requested()) throw Cancelled();
  if (reply.contains("result")) {
    result = reply["result"];
    return {};
  }
  // A kernel that hangs holds the GPU until its process is gone.
  if (status == WorkerProcess::Status::timed_out) worker_.reset();
  turn.reset();
  prepare_spare(std::exchange(worker_, spare_.get()));
  if (status == WorkerProcess::Status::timed_out)
    return {Outcome::timed_out, fmt::format("no answer in {:.1f} s", deadline_seconds)};
  return {Outcome::crashed, reply.contains("error") ? reply["error"].get<std::string>() : "the worker died"};
}

Verdict Runner::check(const CheckRequest& request, double deadline_seconds) {
  Message result;
  const Verdict verdict = ask({{"check", request}}, deadline_seconds, result);
  return verdict.right() ? result.get<Verdict>() : verdict;
}

Verdict Runner::time(const TimeRequest& request, double deadline_seconds, Rates& rates) {
  while (true) {
    control_.wait_if_paused();
    const int pauses = control_.pauses();
    Message result;
    if (Verdict verdict = ask({{"time", request}}, deadline_seconds, result); !verdict.right()) return verdict;
    rates = result;
    if (control_.pauses() == pauses) return {};
  }
}

}  // namespace rotor::improve
