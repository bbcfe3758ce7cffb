#include "sim/flow/ranks/rank.hpp"

#include "sim/flow/ranks/cards.hpp"

namespace rotor::flow {
namespace {

#include "sim/flow/programs/ranks.inl"

}  // namespace

Rank::Rank(Communicator& job, const Geometry& geometry, Block& block, std::unique_ptr<cardiac::BandKernel> kernel,
           bool communicates)
    : job_(job), geometry_(geometry), block_(block), kernel_(std::move(kernel)), communicates_(communicates) {
  const int suited = block.with_fields(
      [&](const auto& fields) { return kernel_->layout(fields, block.own().bottom - block.own().top).steps_per_pass; });
  depth_ = std::min({std::ranges::min(job.all_gather(suited)), Block::max_depth, geometry.n - 1});
  // The ranks have just met, so their clocks start together.
  clock_.restart();
  const int me = job.world().rank;
  for (int other = 0; other < geometry.ranks(); ++other) {
    const Area sent = geometry.halo_between(me, other, depth_), received = geometry.halo_between(other, me, depth_);
    if (other == me || is_empty(sent)) continue;
    neighbours_.push_back({other, sent, received, std::vector<std::byte>(block.packed_size(sent)),
                           std::vector<std::byte>(block.packed_size(received))});
  }
}

void Rank::advance(const cardiac::Scheme& scheme, int steps) {
  scheme_ = &scheme;
  for (; steps > 0; steps -= depth_) {
    pass(*this, std::min(steps, depth_));
    block_.swap_with_next();
    ++times_.passes_taken;
  }
  scheme_ = nullptr;
}

void Rank::refresh_halo() {
  start_exchange();
  finish_exchange();
  job_.wait_for_sends();
}

// Sends are waited for as late as can be, since one ends only when the neighbour has taken it.
void Rank::start_exchange() {
  job_.wait_for_sends();
  for (Neighbour& neighbour : neighbours_) {
    job_.start_receive(neighbour.rank, neighbour.incoming);
    block_.pack(neighbour.sent, neighbour.outgoing.data());
    job_.start_send(neighbour.rank, neighbour.outgoing);
  }
}

void Rank::finish_exchange() {
  job_.wait_for_receives();
  for (const Neighbour& neighbour : neighbours_) block_.unpack(neighbour.received, neighbour.incoming.data());
}

void Rank::compute(Area area, int steps) {
  if (is_empty(area)) return;
  block_.with_fields([&](const auto& fields) { kernel_->advance(fields, *scheme_, area, steps, own_stream()); });
}

double Rank::timed(RankTimes::Phase phase, Line line, const std::function<void()>& work) {
  const double start = clock_.seconds();
  work();
  block_.backend().wait();
  const double end = clock_.seconds();
  times_.recent[times_.passes_taken % RankTimes::passes][phase] = {start, end, static_cast<int>(line.line())};
  return end - start;
}

void Rank::send_rim(Line line) {
  const double seconds = timed(RankTimes::send, line, [&] { communicates_ ? start_exchange() : void(); });
  if (communicates_) communication_seconds_ += seconds;
}

void Rank::advance_inside(int steps, Line line) {
  timed(RankTimes::inside, line, [&] { compute(geometry_.inside_of(block_.own(), depth_), steps); });
}

void Rank::wait_for_halo(Line line) {
  const double seconds = timed(RankTimes::wait, line, [&] { communicates_ ? finish_exchange() : void(); });
  if (communicates_) communication_seconds_ += seconds;
}

void Rank::advance_rim(int steps, Line line) {
  timed(RankTimes::rim, line, [&] {
    for (const Area piece : geometry_.rim_of(block_.own(), depth_)) compute(piece, steps);
  });
}

}  // namespace rotor::flow
