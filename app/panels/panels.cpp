#include "app/panels/panels.hpp"

#include "app/panels/flow/flow_panel.hpp"
#include "app/panels/heart/heart_panel.hpp"
#include "app/panels/improve/improve_panel.hpp"
#include "app/panels/membrane/membrane_panel.hpp"

namespace rotor::app {

Application::MakePanels all_panels(cardiac::Session& session) {
  return [&session](Services& services) {
    std::vector<std::unique_ptr<Panel>> panels;
    panels.push_back(std::make_unique<heart::HeartPanel>(services, std::move(session)));
    panels.push_back(std::make_unique<MembranePanel>(services));
    panels.push_back(std::make_unique<evolution::ImprovePanel>(services));
    panels.push_back(std::make_unique<FlowPanel>(services));
    return panels;
  };
}

}  // namespace rotor::app
