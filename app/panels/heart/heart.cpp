#include "app/panels/heart/heart.hpp"

namespace rotor::app::heart {
using namespace cardiac;

void Heart::load(const Scenario& scenario) {
  link.post([scenario](Lab& lab) { lab.load(scenario); });
  view.camera = {};
}

// The lab turns these over itself, since the snapshot may be a slow step behind.
void Heart::toggle_running() {
  link.post([](Lab& lab) { lab.set_running(!lab.running()); });
}

void Heart::toggle_flat_out() {
  link.post([](Lab& lab) { lab.set_flat_out(!lab.flat_out()); });
}

void Heart::single_step() { link.post(&Lab::single_step); }
void Heart::restart() { link.post(&Lab::restart); }

void Heart::rewind_by(int moments) {
  link.post([moments](Lab& lab) { lab.rewind_by(moments); });
}

void Heart::defibrillate() {
  link.edit([](Simulation& simulation) { simulation.stimulate(Shape::everything()); });
}

void Heart::choose_kernel(const std::string& name) {
  link.change_setup([name](Setup& setup) { setup.kernel = name; });
}

}  // namespace rotor::app::heart
