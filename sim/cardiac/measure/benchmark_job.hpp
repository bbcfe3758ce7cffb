#pragma once

#include <map>
#include <mutex>
#include <thread>

#include "sim/cardiac/measure/benchmark.hpp"
#include "sim/cardiac/measure/ceilings.hpp"

namespace rotor::cardiac {

// Every version that can run here, with the given setup and grid.
std::vector<BenchCase> all_versions(const Setup& setup, int n, bool scars);
// The setup's kernel with each of its block shapes, or for the cpu kernel each of its cache strips.
std::vector<BenchCase> all_shapes(const Setup& setup, int n, bool scars);

// Benchmarks on a thread of their own, whose results can be shown as they come.
class BenchmarkJob {
 public:
  struct Progress {
    std::vector<BenchCase> cases;
    std::vector<BenchResult> results;
    std::map<Place, Ceilings> ceilings;
    std::string doing;
    std::string failure;  // of the last case that had one; the others go on
    double fraction = 0;
    bool finished = false;
    bool cancelled = false;
  };

  BenchmarkJob(std::vector<BenchCase> cases, bool with_ceilings);

  Progress progress() const;
  bool finished() const;
  // Returns at once; the thread ends after the sample that it is taking.
  void cancel() { thread_.request_stop(); }

 private:
  void run(const std::vector<BenchCase>& cases, bool with_ceilings, const std::stop_token& stop);
  template <class Change>
  void update(Change change);

  mutable std::mutex mutex_;
  Progress progress_;
  std::jthread thread_;
};

}  // namespace rotor::cardiac
