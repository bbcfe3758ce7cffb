#include "app/panels/heart/heart.hpp"

namespace rotor::app::heart {
using namespace cardiac;

void Heart::load(const Scenario& scenario) {
  client.post([scenario](Session& session) { session.load(scenario); });
  view.camera = {};
}

// The session turns these over itself, since the snapshot may be a slow step behind.
void Heart::toggle_running() {
  client.post([](Session& session) { session.set_running(!session.pacer().running()); });
}

void Heart::toggle_full_speed() {
  client.post([](Session& session) { session.pacer().set_full_speed(!session.pacer().full_speed()); });
}

void Heart::single_step() { client.post(&Session::single_step); }
void Heart::restart() { client.post(&Session::restart); }

void Heart::rewind_by(int checkpoints) {
  client.post([checkpoints](Session& session) { session.rewind_by(checkpoints); });
}

void Heart::defibrillate() {
  client.edit([](Simulation& simulation) { simulation.stimulate(Shape::everything()); });
}

void Heart::choose_kernel(const std::string& name) {
  client.change_setup([name](Setup& setup) { setup.kernel = name; });
}

}  // namespace rotor::app::heart
