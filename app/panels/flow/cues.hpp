#pragma once

#include "app/lecture/controls.hpp"
#include "app/panels/flow/controls.hpp"

namespace rotor::app::dataflow {

lecture::Controls flow_cues(TracePlayer& player, Controls& controls);

}  // namespace rotor::app::dataflow
