#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <stop_token>

#include "support/child_process.hpp"

namespace rotor {

using Message = nlohmann::json;

// Another process that answers the messages on its standard input. If it dies or stays silent, it is replaced.
class WorkerProcess {
 public:
  using Status = ChildProcess::Transfer;

  struct Reply {
    Status status;
    Message message;
  };

  explicit WorkerProcess(std::vector<std::string> command) : command_(std::move(command)), process_(command_) {}

  // A stop counts as the deadline. Unless it has answered, the process is killed, and the next call starts one.
  Reply ask(const Message& request, double deadline_seconds, const std::stop_token& stop = {});
  int process() { return process_.id(); }

 private:
  std::vector<std::string> command_;
  ChildProcess process_;
  bool broken_ = false;
};

// The program whose hidden commands are the workers: this one, unless it is changed beforehand.
std::string& worker_program();

// The worker's side, until its input closes. A reply has "result", or "error" with what `answer` threw.
void answer_messages(const std::function<Message(const Message&)>& answer);

}  // namespace rotor
