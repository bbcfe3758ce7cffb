#include "sim/flow/ranks/timeline.hpp"

#include <fmt/format.h>

#include "sim/flow/listing.hpp"

namespace rotor::flow {
namespace {

struct Message {
  int from, to, data;
};

std::vector<Message> add_halos(Trace& trace, const HaloLayout& halos) {
  std::vector<Message> messages;
  for (int from = 0; from < std::ssize(trace.places); ++from) {
    for (int to = 0; to < std::ssize(trace.places); ++to) {
      const Area area = halos.geometry.halo_between(from, to, halos.depth);
      if (from == to || is_empty(area)) continue;
      messages.push_back({from, to, static_cast<int>(trace.data.size())});
      const std::size_t cells = static_cast<std::size_t>(area.right - area.left) * (area.bottom - area.top);
      trace.data.push_back({fmt::format("{} to {}", from, to), 2 * cells * halos.bytes_per_value, from});
    }
  }
  return messages;
}

}  // namespace

Trace timeline_of(std::span<const RankTimes> ranks, const HaloLayout& halos) {
  constexpr std::array names{"send", "inside", "wait", "rim"};
  const int count = std::min(static_cast<int>(ranks.size()), max_ranks_in_timeline);
  const Geometry& geometry = halos.geometry;
  Trace trace;
  label(trace, "ranks",
        fmt::format("The heart on {} x {} ranks{}, n = {}", geometry.px, geometry.py,
                    count < geometry.ranks() ? fmt::format(" (the first {})", count) : "", geometry.n));
  for (int rank = 0; rank < count; ++rank) {
    trace.memories.push_back(fmt::format("rank {}", rank));
    trace.places.push_back({fmt::format("Rank {}", rank), rank});
  }
  const std::vector<Message> messages = add_halos(trace, halos);

  const long long end = ranks.front().passes_taken, first = std::max(end - RankTimes::passes, 0LL);
  double origin = HUGE_VAL;
  for (const RankTimes& rank : ranks.first(count))
    origin = std::min(origin, rank.recent[first % RankTimes::passes].front().start);

  for (long long pass = first; pass < end; ++pass) {
    const int first_send = static_cast<int>(trace.steps.size());
    for (int index = 0; index < RankTimes::phases * count; ++index) {
      const int phase = index / count, rank = index % count;
      const auto [start, finish, line] = ranks[rank].recent[pass % RankTimes::passes][phase];
      Step step{.name = fmt::format("{} {}", names[phase], pass - first + 1),
                .place = rank,
                .line = line,
                .start = start - origin,
                .end = finish - origin};
      if (first_send + index >= count) step.after.push_back(first_send + index - count);
      for (const auto [from, to, data] : messages) {
        if (phase != RankTimes::wait || to != rank) continue;
        step.after.push_back(first_send + from);
        step.accesses.push_back({data, Mode::in});
        step.states.push_back({data, {std::min(from, to), std::max(from, to)}});
        // Two nodes' clocks differ a little, and a message must not arrive before it left.
        step.copies.push_back({data, from, to, std::min(trace.steps[first_send + from].end, step.end), step.end});
      }
      trace.steps.push_back(std::move(step));
    }
  }
  return trace;
}

}  // namespace rotor::flow
