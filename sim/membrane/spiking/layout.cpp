#include "sim/membrane/spiking/layout.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace rotor::membrane::spiking {
namespace {

using Places = std::vector<std::array<float, 2>>;

// Breadth first from the nodes that nothing feeds, and then from any that those do not reach.
std::vector<std::uint32_t> ranks_of(const System& system, std::size_t nodes) {
  std::vector<bool> fed(nodes);
  for (NodeId node = 0; node < nodes; ++node) {
    for (const Synapse& synapse : system.synapses_of(node)) {
      if (synapse.target < nodes) fed[synapse.target] = true;
    }
  }
  std::vector<std::uint32_t> ranks(nodes, none);
  std::vector<NodeId> queue;
  const auto reach = [&](NodeId node, std::uint32_t rank) {
    if (node >= nodes || ranks[node] != none || system.roles[node] == Role::Output) return;
    ranks[node] = rank;
    queue.push_back(node);
  };
  for (NodeId node = 0; node < nodes; ++node) {
    if (!fed[node]) reach(node, 0);
  }
  std::uint32_t last = 0;
  for (std::size_t next = 0, root = 0; next < queue.size() || root < nodes;) {
    if (next == queue.size()) {
      reach(root++, 0);
      continue;
    }
    const NodeId node = queue[next++];
    last = std::max(last, ranks[node]);
    for (const Synapse& synapse : system.synapses_of(node)) reach(synapse.target, ranks[node] + 1);
  }
  std::ranges::replace(ranks, none, last + 1);
  return ranks;
}

// Columns do not suit a long chain, nor neurons that mostly feed others of their own column.
bool suits_columns(const System& system, const std::vector<std::uint32_t>& ranks) {
  constexpr std::uint32_t max_columns = 9;
  std::size_t within = 0;
  for (NodeId node = 0; node < ranks.size(); ++node) {
    within += std::ranges::count(system.synapses_of(node), ranks[node],
                                 [&](const Synapse& synapse) { return ranks[synapse.target]; });
  }
  return std::ranges::max(ranks) < max_columns && within <= ranks.size();
}

Places in_columns(const std::vector<std::uint32_t>& ranks) {
  std::vector<float> heights(std::ranges::max(ranks) + 1), filled(heights.size());
  for (const std::uint32_t rank : ranks) ++heights[rank];
  Places places;
  for (const std::uint32_t rank : ranks)
    places.push_back({static_cast<float>(rank), (filled[rank]++ + 0.5F) / heights[rank]});
  return places;
}

Places on_ring(const std::vector<NodeId>& order) {
  Places places(order.size());
  for (std::size_t at = 0; at < order.size(); ++at) {
    const float angle = 2 * std::numbers::pi_v<float> * static_cast<float>(at) / static_cast<float>(order.size());
    places[order[at]] = {-std::cos(angle), -std::sin(angle)};
  }
  return places;
}

Places in_unit_square(Places places) {
  for (const int axis : {0, 1}) {
    const auto [low, high] = std::ranges::minmax(places, {}, [&](const auto& place) { return place[axis]; });
    for (auto& place : places)
      place[axis] = high[axis] > low[axis] ? (place[axis] - low[axis]) / (high[axis] - low[axis]) : 0.5F;
  }
  return places;
}

}  // namespace

Layout lay_out(const System& system) {
  const std::vector<std::uint32_t> ranks = ranks_of(system, std::min(system.nodes(), Layout::max_nodes));
  Layout layout{std::vector<NodeId>(ranks.size())};
  std::iota(layout.order.begin(), layout.order.end(), 0);
  std::ranges::stable_sort(layout.order, {}, [&](NodeId node) { return ranks[node]; });
  if (system.nodes() > Layout::max_graph_nodes || system.synapses.size() > Layout::max_graph_synapses) return layout;
  layout.places = in_unit_square(!system.positions.empty()      ? system.positions
                                 : suits_columns(system, ranks) ? in_columns(ranks)
                                                                : on_ring(layout.order));
  return layout;
}

}  // namespace rotor::membrane::spiking
