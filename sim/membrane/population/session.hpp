#pragma once

#include "sim/membrane/population/ensemble.hpp"
#include "support/synchronized.hpp"
#include "support/worker.hpp"

namespace rotor::membrane::population {

// Makes the runs of a probabilistic model on its own thread. Every method returns at once.
class Session {
 public:
  static constexpr std::size_t max_populations = 6;

  // What is empty, 0 or unset is taken from the file, or else chosen to suit the model.
  struct Request {
    SharedProblem problem;
    std::string populations;
    std::uint32_t environment = none;  // for all
    std::int64_t runs = 200;
    int cycles = 0;
    int steps_per_cycle = 0;
    int rounds = 2;
    std::uint64_t seed = 1;
    std::optional<Processor> processor;
    bool operator==(const Request&) const = default;
  };
  struct Result {
    Request request;    // with all of it filled in
    Ensemble ensemble;  // of the runs so far, with a sample for each cycle
    double seconds = 0;
  };

  // Replaces any earlier request.
  void run(const Request& request);
  void cancel() { worker_.cancel(); }

  bool busy() const { return worker_.unfinished() > 0; }
  // The latest, which may be of an earlier request. Null until a run has ended.
  std::shared_ptr<const Result> result() const { return result_.get(); }
  // Empty unless something has failed since the last call.
  std::string take_failure() { return failure_.exchange({}); }

 private:
  void make_runs(const Request& request, const std::stop_token& cancelled);

  Synchronized<std::shared_ptr<const Result>> result_;
  Synchronized<std::string> failure_;
  Worker worker_{[this](const std::string& failure) { failure_.exchange(failure); }};
};

}  // namespace rotor::membrane::population
