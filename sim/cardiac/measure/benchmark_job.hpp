#pragma once

#include <map>

#include "sim/cardiac/measure/benchmark.hpp"
#include "sim/cardiac/measure/ceilings.hpp"
#include "support/synchronized.hpp"
#include "support/worker.hpp"

namespace rotor::cardiac {

// Every version that can run here, with the given setup and grid.
std::vector<BenchCase> all_versions(const Setup& setup, int n, bool scars);
// The setup's kernel, which must have a shape, in each of its shapes.
std::vector<BenchCase> all_shapes(const Setup& setup, int n, bool scars);

// Benchmarks in the background, whose results can be shown as they come.
class BenchmarkJob {
 public:
  struct Results {
    std::vector<BenchCase> cases;
    std::vector<BenchResult> results;
    std::map<const Backend*, Ceilings> ceilings;
    std::string failure;  // of the last case that had one; the others go on
    bool cancelled = false;
  };

  BenchmarkJob(const std::vector<BenchCase>& cases, bool with_ceilings);

  Results results() const { return results_.get(); }
  Worker::Progress progress() const { return worker_.progress(); }
  bool finished() const { return worker_.unfinished() == 0; }
  // Returns at once; the job ends after the sample that it is taking.
  void cancel();

 private:
  void measure(const BenchCase& what, bool with_ceilings, const std::stop_token& stop);

  Synchronized<Results> results_;
  Worker worker_;
};

}  // namespace rotor::cardiac
