#pragma once

#include "sim/cardiac/model/cell_model.hpp"

// A slow beat and an early one on a tiny sheet, from which a tissue learns how to read and to start a model's waves.
namespace rotor::cardiac {

struct TrialBeats {
  // All states, as the potential passes the phase centre's on its way up and down, and halfway between.
  struct Crossing {
    std::vector<double> front;
    std::vector<double> middle;
    std::vector<double> back;
  };

  std::vector<Crossing> crossings;             // one for each beat that crossed the sheet and ended
  std::vector<Span> ranges;                    // of each state, from least to greatest
  std::vector<std::vector<double>> last_beat;  // as CellModel::beat
};

// Needs the model's equations, settings and potential. It gives what it has if the model blows up or never fires.
TrialBeats run_trial_beats(const CellModel& model, double beat_length);

// Takes the state that best tells the front of a wave from its back, and a phase centre between the two.
void choose_recovery_variable(const TrialBeats& trial, FieldSet& fields);

}  // namespace rotor::cardiac
