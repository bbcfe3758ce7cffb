#pragma once

#include "app/panels/membrane/controller.hpp"
#include "app/panels/membrane/population_view.hpp"
#include "app/panels/membrane/spiking_view.hpp"

namespace rotor::app::psys {

// The parts of the panel that cues act on.
struct CueTargets {
  Controller& controller;
  SpikingView& spiking;
  PopulationView& populations;
  SystemView*& view;
  bool& editing;
};

lecture::Controls membrane_cues(const CueTargets& parts);

}  // namespace rotor::app::psys
