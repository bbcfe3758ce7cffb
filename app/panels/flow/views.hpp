#pragma once

#include "app/panels/flow/trace_player.hpp"
#include "app/ui/widgets.hpp"
#include "sim/flow/notation.hpp"

// Each fills the room that is left in the current card. All need a trace on the player.
namespace rotor::app::dataflow {

// If it is editable, returns the clause that was clicked.
std::optional<std::string> draw_source(TracePlayer& player, const flow::Notation& notation, const char* name,
                                       bool editable = false);
void draw_graph(TracePlayer& player);

// Whether the trace has few enough arrays to show each in each memory.
bool has_memory_view(const flow::Trace& trace);
void draw_memories(const TracePlayer& player);
// How long a step's copies take to cross that view.
inline constexpr double copy_animation_seconds = 0.6;

float timeline_height(const flow::Trace& trace);
void draw_timeline(TracePlayer& player, float height);

}  // namespace rotor::app::dataflow
