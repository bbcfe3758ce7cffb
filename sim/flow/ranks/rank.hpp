#pragma once

#include <source_location>

#include "sim/cardiac/kernels/kernels.hpp"
#include "sim/flow/ranks/block.hpp"
#include "sim/flow/ranks/communicator.hpp"
#include "sim/flow/ranks/timeline.hpp"
#include "support/stopwatch.hpp"

namespace rotor::flow {

// Steps one block, trading halos with the others. All ranks must make the same calls.
class Rank {
 public:
  using Line = std::source_location;

  // Without `communicates` the halos go stale, and the result is wrong.
  Rank(Communicator& job, const Geometry& geometry, Block& block, std::unique_ptr<cardiac::BandKernel> kernel,
       bool communicates);

  void advance(const cardiac::Scheme& scheme, int steps);
  // Whether or not it communicates while it steps.
  void refresh_halo();

  int depth() const { return depth_; }
  // Packing, sending, waiting and unpacking.
  double communication_seconds() const { return communication_seconds_; }
  const RankTimes& times() const { return times_; }

  // The parts of a pass, for programs/ranks.inl.
  void send_rim(Line line = Line::current());
  void advance_inside(int steps, Line line = Line::current());
  void wait_for_halo(Line line = Line::current());
  void advance_rim(int steps, Line line = Line::current());

 private:
  struct Neighbour {
    int rank;
    Area sent, received;
    std::vector<std::byte> outgoing, incoming;
  };

  void start_exchange();
  void finish_exchange();
  void compute(Area area, int steps);
  double timed(RankTimes::Phase phase, Line line, const std::function<void()>& work);

  Communicator& job_;
  Geometry geometry_;
  Block& block_;
  std::unique_ptr<cardiac::BandKernel> kernel_;
  bool communicates_;
  int depth_;
  std::vector<Neighbour> neighbours_;
  const cardiac::Scheme* scheme_ = nullptr;
  Stopwatch clock_;
  double communication_seconds_ = 0;
  RankTimes times_{};
};

}  // namespace rotor::flow
