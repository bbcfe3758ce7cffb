#pragma once

#include "app/panels/improve/evolution.hpp"
#include "app/shell/transport.hpp"

namespace rotor::app::evolution {

Transport transport_of(Evolution& evolution);
lecture::Controls evolution_cues(Evolution& evolution);

// Each of these fills the card that it is called in.
void draw_controls(Evolution& evolution);
void draw_transport(Evolution& evolution);
void draw_method(bool on_users_kernel);
void draw_switches(const Evolution& evolution);

// These need a record.
void draw_speed_chart(const Evolution& evolution);
void draw_tally(const Evolution& evolution);
void draw_line_edits(const Evolution& evolution);
void draw_source(const Evolution& evolution);
void draw_grammar(const Evolution& evolution);
void draw_breeding(const Evolution& evolution);
// This needs the record of a search on a user's kernel.
void draw_gains(const Evolution& evolution);

}  // namespace rotor::app::evolution
