#include "app/panels/heart/heart.hpp"

#include "sim/cardiac/model/cell_model.hpp"
#include "support/units.hpp"

namespace rotor::app::heart {
using namespace cardiac;

namespace {

// Such a volume may well fit in memory, but the wave would stand still and every control would lag.
void resize_grid(Simulation& simulation, int n) {
  constexpr double most_on_cpu = 3e7;
  check_grid_size(n);
  const std::optional<Anatomy>& anatomy = simulation.scenario().anatomy;
  const double cells = anatomy ? static_cast<double>(anatomy->extent(n).cells()) : 0;
  if (cells > most_on_cpu && simulation.tissue().backend().traits.shares_host_memory) {
    refuse("{} cells a side make {} in all, and on the CPU the window takes a volume of at most {}", n,
           format_count(cells), format_count(most_on_cpu));
  }
  simulation.set_grid_size(n);
}

}  // namespace

void Heart::load(const Scenario& scenario) {
  client.post([scenario](Session& session) { session.load(scenario); });
  leave_scenario();
}

// A model's first beats are run on the session's thread, so the window does not wait.
void Heart::load_built_in(const std::string& name) {
  client.post([name](Session& session) { session.load(load_scenario(name)); });
  leave_scenario();
}

void Heart::load(const ModelScenario& entry) {
  load_built_in(std::string(entry.name));
  if (entry.is_about_restitution) view.show(Column::restitution);
}

void Heart::load(const VolumeScenario& entry) { load_built_in(std::string(entry.name)); }

// The session finds the next, so that quick presses all count.
void Heart::load_next_volume() {
  client.post([](Session& session) {
    const auto all = volume_scenarios();
    const auto present = std::ranges::find(all, session.simulation().scenario().title, &VolumeScenario::title);
    session.load(load_scenario(std::string(all.end() - present > 1 ? present[1].name : all.front().name)));
  });
  leave_scenario();
}

void Heart::leave_scenario() {
  view.camera = {};
  scenario_file = {};
}

void Heart::request_layer() {
  const Scenario& scenario = main().scenario();
  if (view.field == Field::variable &&
      (!scenario.model || scenario.model->cell->equations->find(view.variable) == nullptr))
    view.field = Field::e;
  Layer layer;
  if (view.field == Field::activation) layer = {Layer::Kind::activation};
  if (view.field == Field::variable) layer = {Layer::Kind::variable, view.variable};
  if (view.field == Field::r && scenario.model)
    layer = {Layer::Kind::variable, scenario.fields().names[scenario.fields().recovery]};
  if (snapshot().racing() || view.shown_stage() != Stage::tissue) layer = {};
  if (layer != snapshot().layer) client.post([layer](Session& session) { session.show(layer); });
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

void Heart::undo(bool redoes) {
  client.post([redoes, &notices = services.notices](Session& session) {
    if (!(redoes ? session.redo() : session.undo()))
      notices.info(redoes ? "There is nothing to redo" : "There is nothing to undo");
  });
}

void Heart::set_grid_size(int n) {
  client.post(
      [n](Session& session) { session.configure([n](Simulation& simulation) { resize_grid(simulation, n); }); });
}

void Heart::defibrillate() {
  client.edit([](Simulation& simulation) { simulation.stimulate(Shape::everything()); });
}

void Heart::choose_kernel(const std::string& name) {
  client.change_setup([name](Setup& setup) {
    setup.kernel = name;
    // A user's kernel has one precision.
    if (find_kernel(name).is_a_users() && !can_run(setup))
      setup.precision = setup.precision == Precision::f32 ? Precision::f64 : Precision::f32;
  });
}

}  // namespace rotor::app::heart
