#pragma once

#include "app/ui/widget_rects.hpp"
#include "sim/membrane/notation.hpp"
#include "sim/membrane/spiking/session.hpp"

// Pictures of a spiking system.
namespace rotor::app::psys {

// "i{3}" and "i_{3}" with a real subscript.
membrane::Term typeset_name(const std::string& name);
std::vector<membrane::Term> typeset_rule(const membrane::spiking::System& system, const membrane::spiking::Rule& rule);

// A graph, or a square for each neuron if they are many. The last step's spikes have gone `travelled` of their way,
// from 0 to 1. Returns the neuron that was clicked.
std::optional<membrane::spiking::NodeId> draw_neurons(const membrane::spiking::Snapshot& snapshot, float travelled,
                                                      std::optional<membrane::spiking::NodeId> outlined, ui::Rect area);
// The inputs' and outputs' trains, in room that it cuts off the bottom of `area`.
void draw_trains(const membrane::spiking::Snapshot& snapshot, ui::Rect& area);

}  // namespace rotor::app::psys
