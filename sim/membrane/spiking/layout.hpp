#pragma once

#include "sim/membrane/spiking/system.hpp"

namespace rotor::membrane::spiking {

// Where to draw a system's first nodes.
struct Layout {
  static constexpr std::size_t max_nodes = 10'000;
  static constexpr std::size_t max_graph_nodes = 150, max_graph_synapses = 4000;

  std::vector<NodeId> order;  // by distance from the sources, with the outputs last
  // By node, within the unit square: the file's, or in columns, or on a ring. Empty if it is too large for a graph.
  std::vector<std::array<float, 2>> places;
};

Layout lay_out(const System& system);

}  // namespace rotor::membrane::spiking
