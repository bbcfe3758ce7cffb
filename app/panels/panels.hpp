#pragma once

#include "app/shell/application.hpp"
#include "sim/cardiac/live/lab.hpp"

namespace rotor::app {

// Every panel, in the order of their tabs. The heart takes over the given lab.
Application::MakePanels all_panels(cardiac::Lab& lab);

}  // namespace rotor::app
