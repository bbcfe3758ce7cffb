#pragma once

#include "sim/flow/ranks/rank.hpp"

namespace rotor::flow {

// Aliev-Panfilov on a sheet that the ranks of a job share. It gives the bits that one process gives with the same
// kernel. Every rank must make every call.
class SplitSimulation {
 public:
  // The setup's kernel is cpu or v5, and has the block's back end.
  SplitSimulation(Communicator& job, const Geometry& geometry, Block block, cardiac::RunState run_state,
                  const cardiac::Setup& setup, bool communicates);

  const cardiac::RunState& run_state() const { return run_state_; }
  int steps_per_pass() const { return rank_.depth(); }

  // As Simulation::advance.
  long long advance(long long max_steps, double until);
  cardiac::Norms norms();
  // It counts the tips, and lists none.
  cardiac::TipScan tip_scan();
  // The whole run on the host of rank 0, and nothing on the others.
  std::optional<cardiac::Checkpoint> gather();

  std::vector<double> communication_seconds() { return job_.all_gather(rank_.communication_seconds()); }
  // Of the last passes, of which there must be one.
  Trace timeline();

 private:
  cardiac::Reduction add_squares(cardiac::Reduction total, Area area);

  Communicator& job_;
  Geometry geometry_;
  Block block_;
  cardiac::RunState run_state_;
  cardiac::Precision precision_;
  bool communicates_;
  Rank rank_;
  cardiac::Memory scratch_;
};

}  // namespace rotor::flow
