#pragma once

#include <memory>
#include <span>

#include "sim/gpu/nvrtc.hpp"
#include "sim/improve/evaluation/control.hpp"
#include "support/thread_team.hpp"
#include "support/worker_process.hpp"

namespace rotor::improve {

struct Compiled {
  gpu::MachineCode code;  // empty if it did not compile
  std::string error;
};

// NVRTC in several workers, so that a source which breaks the compiler breaks nothing else.
class Compilers {
 public:
  Compilers(int count, int capability, Control& control);

  std::vector<Compiled> compile(std::span<const std::string> programs);
  WorkerProcess& worker(int index) { return *workers_.at(index); }

 private:
  Compiled compile_on(WorkerProcess& worker, const std::string& program);

  int capability_;
  Control& control_;
  std::vector<std::unique_ptr<WorkerProcess>> workers_;
  ThreadTeam team_;
};

}  // namespace rotor::improve
