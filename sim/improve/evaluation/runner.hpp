#pragma once

#include <filesystem>
#include <future>

#include "sim/improve/evaluation/control.hpp"
#include "sim/improve/evaluation/requests.hpp"
#include "sim/improve/evaluation/verdict.hpp"
#include "support/worker_process.hpp"

namespace rotor::improve {

// Runs mutants in a worker. A second one stands by, since a new CUDA context takes longer than a hundred results.
class Runner {
 public:
  Runner(std::vector<std::string> command, std::filesystem::path lock_folder, Control& control);

  Verdict check(const CheckRequest& request, double deadline_seconds);
  // A timing that a pause cut into is taken again, since the GPU may have had other work.
  Verdict time(const TimeRequest& request, double deadline_seconds, Rates& rates);

 private:
  Verdict ask(const Message& request, double deadline_seconds, Message& result);
  // Makes a new worker in the background, once the old one has ended.
  void prepare_spare(std::unique_ptr<WorkerProcess> used);

  std::vector<std::string> command_;
  std::filesystem::path lock_folder_;
  Control& control_;
  std::unique_ptr<WorkerProcess> worker_;
  std::future<std::unique_ptr<WorkerProcess>> spare_;
};

}  // namespace rotor::improve
