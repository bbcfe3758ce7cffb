#pragma once

#include "app/shell/application.hpp"
#include "sim/cardiac/live/session.hpp"

namespace rotor::app {

// Every panel, in the order of their tabs. The heart takes over the given session.
Application::MakePanels all_panels(cardiac::Session& session);

}  // namespace rotor::app
