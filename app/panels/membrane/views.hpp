#pragma once

#include "app/panels/membrane/controller.hpp"
#include "app/shell/transport.hpp"

// The parts of the panel that keep no state. Each draws into the current window, and needs a snapshot.
namespace rotor::app::psys {

// Nested membranes, or a tissue's cells as a graph. Needs a snapshot that shows them all.
void draw_structure(Controller& controller, ui::Rect area);
void draw_comparison(Controller& controller, ui::Rect area);
void draw_inspector(Controller& controller);
void draw_counts(const Snapshot& snapshot);
void draw_transport(Controller& controller);
void draw_timeline(Controller& controller);

// These need no snapshot.
void draw_value_bar(const std::string& value, float share, ImU32 colour, ui::Rect bar);
Transport transport_of(Controller& controller);

// The stage that the latest step belongs to; null at step 0 and outside the families.
const Stage* stage_of(const Snapshot& snapshot);

}  // namespace rotor::app::psys
